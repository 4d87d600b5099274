// The files that a scene's bodies were imported from.
#pragma once

#include "sim/scene/scene.hpp"

#include <filesystem>
#include <span>

namespace eddyline {

/// Those files, after the `others` that the same work reads.
std::vector<std::filesystem::path> inputs_of(const Scene& scene,
                                             std::vector<std::filesystem::path> others = {});

/// The scene with only the name of each file, and not its folder.
Scene without_folders(Scene scene);

/// `scene`, but a body that differs from its namesake in `earlier` only by its files' folders is
/// that earlier body. A file that has moved is then no edit.
Scene with_folders_of(const Scene& earlier, Scene scene);

/// How a scene in `folder` names a file: by the way from there. Where that way would spell out the
/// user's home or a whole path, by the file's name alone.
std::filesystem::path shareable_name(const std::filesystem::path& file,
                                     const std::filesystem::path& folder);

/// Of what the files hold now. None if one of them cannot be read.
std::optional<std::string> hash_of_files(std::span<const std::string> files);

} // namespace eddyline
