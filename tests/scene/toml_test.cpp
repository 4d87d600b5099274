#include "sim/core/error.hpp"
#include "tests/support/program.hpp"

namespace eddyline::test {
namespace {

std::string repeated(std::string_view part, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += part;
  }
  return text;
}

std::string refusal(const std::string& text, const Words& overrides = {}) {
  return message_of<InputError>([&] { parse_scene(text, "a.toml", overrides); });
}

TEST(Toml, NestingPastTheLimitIsRefused) {
  const std::string key = repeated("a.", 200000) + "a";
  for (const std::string& text :
       {key + " = 1", "[" + key + "]", "[[" + key + "]]", "a = { " + key + " = 1 }",
        repeated("'#' . ", 200000) + "a = 1", R"(a = { b = """x"""", )" + key + " = 1 }",
        "a = " + repeated("[", 200000), "a = " + repeated("{a.a=", 200000)}) {
    EXPECT_TRUE(
        has(refusal("# It's a scene\n" + text), "a.toml:2: nested too deeply: the limit is 32"));
  }
  for (const std::string& assignment : {key + "=1", "fluid={" + key + "=1}"}) {
    const std::string message = refusal("", {assignment});
    EXPECT_TRUE(has(message, "the limit is 32"));
    EXPECT_LT(message.size(), 400U);
  }
  const Folder folder;
  EXPECT_EQ(eddyline({"run", folder.write("a.toml", key + " = 1")}).status, 2);
}

TEST(Toml, DotsAndBracketsInTextAreNotNesting) {
  const std::string marks = repeated("[a.", 100);
  const std::string start = "# " + marks + "\nview.caption = ";
  for (const std::string& caption :
       {"'" + marks + "'", "\"" + marks + "\"", "\"\"\"\n" + marks + "\"\"\""}) {
    EXPECT_EQ(parse_scene(start + caption, "a.toml").view.caption, marks);
  }
  EXPECT_EQ(parse_scene("", "a.toml", Words{"view.caption=a" + marks}).view.caption, "a" + marks);
  EXPECT_TRUE(has(refusal("a = [" + repeated("0.5 ", 100) + "]"), "a.toml:1: not valid TOML"));
}

TEST(Toml, Utf16IsNamedAsTheCause) {
  using namespace std::string_literals;
  for (const std::string& text : {"\xFF\xFE#\0\n\0"s, "\xFE\xFF\0#\0\n"s, "#\0\n\0"s}) {
    EXPECT_TRUE(has(refusal(text), "a.toml: this is not UTF-8 text; if it is UTF-16"));
  }
}

} // namespace
} // namespace eddyline::test
