"""Prints field files as JSON, by their endings, as VTK and NumPy read them. The tests check it.

Usage: read_fields.py [FILE.vti] [FILE.vtm] [FILE.npz]
"""

import json
import sys
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLImageDataReader, vtkXMLMultiBlockDataReader


def read_vti(file: str) -> dict[str, Any]:
    reader = vtkXMLImageDataReader()
    reader.SetFileName(file)
    reader.Update()
    image = reader.GetOutput()
    cells = image.GetCellData()
    centers = []
    for cell in range(image.GetNumberOfCells()):
        bounds = image.GetCell(cell).GetBounds()
        centers.append([(bounds[0] + bounds[1]) / 2, (bounds[2] + bounds[3]) / 2])
    return {
        "time": image.GetFieldData().GetArray("TimeValue").GetValue(0),
        "centers": centers,
        "arrays": {
            cells.GetArrayName(i): vtk_to_numpy(cells.GetArray(i)).tolist()
            for i in range(cells.GetNumberOfArrays())
        },
    }


def read_vtm(file: str) -> list[dict[str, Any]]:
    reader = vtkXMLMultiBlockDataReader()
    reader.SetFileName(file)
    reader.Update()
    blocks = reader.GetOutput()
    images = [blocks.GetBlock(i) for i in range(blocks.GetNumberOfBlocks())]
    return [
        {
            "bounds": image.GetBounds(),
            "velocity": vtk_to_numpy(image.GetCellData().GetArray("velocity"))[0].tolist(),
            "mean_speed": float(
                vtk_to_numpy(image.GetCellData().GetArray("velocity"))[:, 0].mean()
            ),
            "solid": int(vtk_to_numpy(image.GetCellData().GetArray("solid")).sum()),
        }
        for image in images
    ]


def read_npz(file: str) -> dict[str, Any]:
    with np.load(file) as archive:
        return {name: archive[name].tolist() for name in archive.files}


if __name__ == "__main__":
    readers: dict[str, Any] = {"vti": read_vti, "vtm": read_vtm, "npz": read_npz}
    json.dump({file[-3:]: readers[file[-3:]](file) for file in sys.argv[1:]}, sys.stdout)
