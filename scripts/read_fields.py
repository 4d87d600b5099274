"""Prints a .vti and a .npz file as JSON, as VTK and NumPy read them. The tests check the result.

Usage: read_fields.py FILE.vti FILE.npz
"""

import json
import sys
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLImageDataReader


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


def read_npz(file: str) -> dict[str, Any]:
    with np.load(file) as archive:
        return {name: archive[name].tolist() for name in archive.files}


if __name__ == "__main__":
    json.dump({"vti": read_vti(sys.argv[1]), "npz": read_npz(sys.argv[2])}, sys.stdout)
