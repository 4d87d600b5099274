# eddyline_embed(TARGET FUNCTION FILE...) adds `std::span<const EmbeddedFile> FUNCTION()` to a
# target. This file is also the script that writes that function.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(eddyline_embed target function)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${function}" "-DOUTPUT=${output}" "-DFILES=${ARGN}"
              -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS ${ARGN} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      VERBATIM)
    target_sources(${target} PRIVATE "${output}")
  endfunction()
  return()
endif()

set(entries "")
list(LENGTH FILES count)
foreach(path IN LISTS FILES)
  get_filename_component(name "${path}" NAME)
  file(SIZE "${path}" size)
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "    {\"${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"sim/core/embedded.hpp\"
#include <array>
namespace eddyline {
std::span<const EmbeddedFile> ${FUNCTION}() {
  static constexpr std::array<EmbeddedFile, ${count}> files{{\n${entries}  }};
  return files;
}
}
")
