#include "parser/html/gumbo_engine.hpp"

#include <span>

#include "parser/html/foreign_content.hpp"
#include "parser/html/gumbo_guard.hpp"
#include "parser/html/gumbo_nodes.hpp"
#include "parser/html/gumbo_tree.hpp"

namespace weft::html {
namespace {

// Gumbo repeats a misnested formatting element in each block that it reaches into.
bool is_copy(const GumboNode& node) {
  return (node.parse_flags &
          (GUMBO_INSERTION_RECONSTRUCTED_FORMATTING_ELEMENT | GUMBO_INSERTION_ADOPTION_AGENCY_CLONED)) != 0;
}

size_t source_offset(const GumboNode& node) {
  return is_element(node) ? node.v.element.start_pos.offset : node.v.text.start_pos.offset;
}

class Walk {
 public:
  Walk(ContentBuilder& builder, TokenizerMemory& memory) : builder_(builder), memory_(memory) {}

  // Visits the tree's nodes in source order, without recursion.
  void run(const GumboNode& root) {
    enter(root);
    while (!open_.empty()) {
      const GumboNode* node = take_next(open_.back());
      if (node == nullptr) {
        leave();
      } else if (is_element(*node)) {
        enter(*node);
      } else if (node->type != GUMBO_NODE_COMMENT && !open_.back().hidden) {
        add_text(*node);
      }
    }
  }

 private:
  struct Open {
    const GumboElement* source;
    Element element;
    std::span<const GumboNode* const> children;  // Those not yet visited.
    bool hidden;
    bool in_foreign;  // It is an svg or math element, or lies inside one.
    bool outlined = false;
  };

  // A node that the source has inside a table but outside its cells. The tree puts it before the table, which
  // the standard calls "foster parenting".
  struct Fostered {
    const GumboNode* node;
    const GumboNode* table;
  };

  void find_fostered(std::span<const GumboNode* const> children) {
    const GumboNode* table = nullptr;
    for (auto child = children.rbegin(); child != children.rend(); ++child) {
      if (table != nullptr && source_offset(**child) > source_offset(*table)) {
        fostered_.push_back({*child, table});
      } else {
        table = is_element(**child) && (*child)->v.element.tag == GUMBO_TAG_TABLE ? *child : nullptr;
      }
    }
  }

  // The next child, or null. A fostered node waits until the walk reaches its place in the table.
  const GumboNode* take_next(Open& parent) {
    auto& children = parent.children;
    if (!fostered_.empty()) {
      const Fostered next = fostered_.back();
      if (!children.empty() && children.front() == next.node)
        children = {std::find(children.begin(), children.end(), next.table), children.end()};
      const bool due = children.empty() ? parent.source == &next.table->v.element
                                        : parent.element.is(trait::table_part) &&
                                              source_offset(*children.front()) > source_offset(*next.node);
      if (due) {
        fostered_.pop_back();
        return next.node;
      }
    }
    if (children.empty()) return nullptr;
    return std::exchange(children, children.subspan(1)).front();
  }

  // Unlike a browser, Gumbo replaces control characters and noncharacters. Such a text is read again from its
  // source, unless markup interrupts it there.
  void add_text(const GumboNode& node) {
    const std::string_view text = node.v.text.text;
    const std::string_view source(node.v.text.original_text.data, node.v.text.original_text.length);
    const bool ordinary = node.type == GUMBO_NODE_TEXT && !open_.back().element.is(trait::raw_text);
    if (ordinary && text.find("\uFFFD") != std::string_view::npos &&
        source.find_first_of(std::string_view("<\0", 2)) == std::string_view::npos) {
      Tokenizer(source, memory_).decode(source, {}, builder_.text().raw());
    } else {
      builder_.text().raw().append(text);
    }
  }

  void enter(const GumboNode& node) {
    const GumboElement& source = node.v.element;
    const bool is_html = source.tag_namespace == GUMBO_NAMESPACE_HTML;
    const bool parent_in_foreign = !open_.empty() && open_.back().in_foreign;
    Open entered{&source, elements.find(name_of(source)), items<GumboNode>(source.children),
                 !open_.empty() && open_.back().hidden, parent_in_foreign || !is_html};
    separate(entered);
    if (node.type == GUMBO_NODE_TEMPLATE) {
      read_attributes(source);
      if (!is_shadow_root(attributes_)) return;
    }
    if (!is_copy(node)) {
      entered.outlined = !parent_in_foreign && entered.element.is(builder_.outlined());
      start(entered, is_html);
    } else if (is_last_anchor(source)) {
      builder_.resume_anchor();
    }
    if (is_html && entered.element.is(trait::raw_text) && !entered.element.is(trait::block)) {
      if (builder_.wants_source(entered.element.tag, attributes_))
        builder_.add_source(entered.element.tag, attributes_,
                            entered.children.empty() ? "" : entered.children[0]->v.text.text);
      return;
    }
    entered.hidden |= !is_html && hides_foreign_text(entered.element.tag);
    find_fostered(entered.children);
    open_.push_back(entered);
  }

  void read_attributes(const GumboElement& source) {
    attributes_.clear();
    for (const GumboAttribute* attribute : items<GumboAttribute>(source.attributes)) {
      const Attribute name = attribute_names.find(attribute->name);
      if (attribute->attr_namespace == GUMBO_ATTR_NAMESPACE_NONE) attributes_.add(name, attribute->value);
      if (attribute->attr_namespace == GUMBO_ATTR_NAMESPACE_XLINK && name == Attribute::href)
        attributes_.add(Attribute::xlink_href, attribute->value);
    }
  }

  void start(const Open& entered, bool is_html) {
    const Element element = entered.element;
    const GumboElement& source = *entered.source;
    if (!entered.outlined && !element.is(builder_.wanted() | trait::raw_text)) return;
    read_attributes(source);
    if (element.tag == Tag::a) last_anchor_ = source.original_tag.data;
    if (is_html) {
      builder_.start_element(element, attributes_);
    } else {
      builder_.start_foreign_element(element, attributes_);
    }
    if (entered.outlined) builder_.start_outlined(element, name_of(source), attributes_);
  }

  void leave() {
    const Open& left = open_.back();
    separate(left);
    if (is_last_anchor(*left.source)) builder_.end_anchor();
    if (left.element.is_heading()) builder_.end_heading();
    if (left.outlined) builder_.end_outlined(left.element);
    open_.pop_back();
  }

  void separate(const Open& open) {
    if (open.element.is(trait::block) && !open.hidden) builder_.text().raw().push_back(' ');
  }

  bool is_last_anchor(const GumboElement& source) const {
    return source.tag == GUMBO_TAG_A && source.original_tag.data == last_anchor_;
  }

  ContentBuilder& builder_;
  TokenizerMemory& memory_;
  std::vector<Open> open_;
  std::vector<Fostered> fostered_;  // A stack: the node that comes next in the source is on top.
  Attributes attributes_;
  const char* last_anchor_ = nullptr;  // Where the last anchor's start tag is in the page.
};

}  // namespace

GumboEngine::GumboEngine(TokenizerMemory& memory) : tree_(std::make_unique<GumboTree>()), memory_(memory) {}
GumboEngine::~GumboEngine() = default;

std::string_view GumboEngine::parse(std::string_view page) {
  const std::string_view hazard = gumbo_hazard(page, memory_);
  if (!hazard.empty()) return hazard;
  tree_->parse(page);
  return tree_->limit();
}

void GumboEngine::feed(ContentBuilder& builder) const { Walk(builder, memory_).run(*tree_->root()); }

void GumboEngine::clear() { tree_->clear(); }

}  // namespace weft::html
