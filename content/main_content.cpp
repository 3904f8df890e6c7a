#include "content/main_content.hpp"

#include "content/chooser.hpp"
#include "content/markdown/markdown.hpp"
#include "content/plain_text.hpp"

namespace weft {

struct MainContent::State {
  // Each view of the page is made when it is first asked for.
  struct View {
    template <typename Write>
    std::string_view get(Write write) {
      if (!std::exchange(is_made, true)) {
        text.clear();
        write(text);
      }
      return text;
    }

    std::string text;
    bool is_made = false;
  };

  content::Chooser chooser;
  View text;
  View markdown;
  View other_text;
  View passage_text;
  std::vector<Passage> passages;
};

MainContent::MainContent() : state_(std::make_unique<State>()) {}
MainContent::~MainContent() = default;

void MainContent::read(const Page& page, const SiteTemplates* templates) {
  for (State::View* view : {&state_->text, &state_->markdown, &state_->other_text, &state_->passage_text})
    view->is_made = false;
  state_->chooser.read(page, templates);
}

std::span<const Passage> MainContent::passages() {
  const content::Layout& layout = state_->chooser.layout();
  std::vector<Passage>& passages = state_->passages;
  state_->passage_text.get([&](std::string& out) {
    passages.clear();
    std::vector<size_t> starts;
    for (size_t index = 0; index < layout.blocks.size(); ++index) {
      const content::Block& block = layout.blocks[index];
      if (state_->chooser.chosen()[index] == 0 || block.amounts.bytes == 0) continue;
      starts.push_back(out.size());
      append_block_text(layout, block, out);
      passages.push_back({{}, block.amounts.link_bytes, layout.heading_level(block)});
    }
    starts.push_back(out.size());
    for (size_t at = 0; at < passages.size(); ++at)
      passages[at].text = std::string_view(out).substr(starts[at], starts[at + 1] - starts[at]);
  });
  return passages;
}

Byline MainContent::byline() const { return byline_of(state_->chooser.layout()); }

std::string_view MainContent::text() {
  content::Chooser& chooser = state_->chooser;
  return state_->text.get(
      [&](std::string& out) { append_lines(chooser.layout(), chooser.chosen(), true, out); });
}

std::string_view MainContent::markdown() {
  content::Chooser& chooser = state_->chooser;
  return state_->markdown.get(
      [&](std::string& out) { write_markdown(chooser.layout(), chooser.chosen(), out); });
}

std::string_view MainContent::other_text() {
  content::Chooser& chooser = state_->chooser;
  return state_->other_text.get([&](std::string& out) {
    append_lines(chooser.layout(), chooser.chosen(), false, out);
    for (const std::string_view hidden : chooser.layout().hidden_text) {
      if (const std::string_view words = content::trim_spaces(hidden); !words.empty())
        out.append(out.empty() ? "" : "\n").append(words);
    }
  });
}

}  // namespace weft
