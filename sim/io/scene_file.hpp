// Scenes as TOML. docs/scenes.md describes the format.
#pragma once

#include "sim/scene/scene.hpp"

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace eddyline {

inline constexpr int kSceneFormat = 1;
inline constexpr std::size_t kLargestSceneFile = std::size_t{32} << 20;

/// `origin` names the text in messages. Each override is `KEY=VALUE`. Files that bodies
/// name are looked for in `folder`. Throws InputError.
Scene parse_scene(std::string_view text, const std::string& origin,
                  std::span<const std::string> overrides = {},
                  const std::filesystem::path& folder = {});

/// Text that parses to an equal scene, in `folder`. With no folder, the text holds every imported
/// outline, and needs no other file.
std::string format_scene(const Scene& scene, const std::filesystem::path& folder = {});

struct NamedScene {
  Scene scene;
  std::string name;
  std::filesystem::path file; ///< Empty for a built-in scene.
};

/// `source` is a file or, if there is no such file, the name of a built-in scene.
NamedScene load_scene(const std::string& source, std::span<const std::string> overrides = {});
NamedScene load_built_in(std::string_view name, std::span<const std::string> overrides = {});
/// The file is replaced whole or not at all.
void save_scene(const Scene& scene, const std::filesystem::path& file);

struct BuiltInScene {
  std::string_view name, summary, text;
};

std::vector<BuiltInScene> built_in_scenes();

} // namespace eddyline
