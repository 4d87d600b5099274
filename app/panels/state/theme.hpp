#pragma once

#include <imgui.h>

namespace eddyline {

inline constexpr ImVec4 kPlainText{0.89F, 0.91F, 0.93F, 1}, kFaintText{0.58F, 0.62F, 0.68F, 1};
inline constexpr ImVec4 kAccent{0.36F, 0.68F, 0.95F, 1};
inline constexpr ImVec4 kCaution{0.98F, 0.76F, 0.35F, 1};
inline constexpr ImVec4 kAlarm{0.98F, 0.42F, 0.40F, 1};
inline constexpr ImU32 kBackdrop = IM_COL32(14, 16, 20, 205);

/// The font, sizes and colours of ImGui and ImPlot.
void apply_theme(float scale);

/// A length in heights of the text, so that it follows the screen's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }

} // namespace eddyline
