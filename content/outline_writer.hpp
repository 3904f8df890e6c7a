#pragma once

#include <span>

#include "content/outline.hpp"
#include "core/hash.hpp"
#include "core/wire.hpp"

namespace weft::content {

// A node's facts in the form in which they are written. One can be written many times, on any page.
struct NodeStart {
  NodeStart() = default;
  // Borrows the names and the value.
  [[gnu::always_inline]] explicit NodeStart(const NodeFacts& facts)
      : names(facts.names),
        value(facts.value),
        names_hash(names.empty() ? 0 : hash64(names)),
        record(facts.number * 2 + (facts.part == Part::image ? 1 : 0)),
        has_record(facts.part == Part::link || facts.part == Part::image) {
    details = uint64_t{has_record ? 0 : facts.number} << number_shift | facts.flags |
              (value.empty() ? 0 : has_value);
    head =
        static_cast<uint8_t>(facts.part) | (names.empty() ? 0 : has_names) | (details == 0 ? 0 : has_details);
  }

  std::string_view names;
  std::string_view value;
  uint64_t names_hash = 0;
  uint64_t details = 0;
  uint32_t record = 0;  // For a link or an image, twice its number, and one more for an image.
  uint8_t head = 0;     // Its byte of the shape.
  bool has_record = false;
};

// Encodes an outline. Its shape, which a site's pages have much in common, is kept apart from the positions
// and the numbers of records, which they don't. So it compresses well, and can be written before the text is
// collapsed and the links are resolved.
class OutlineWriter {
 public:
  // A point to go back to.
  struct Mark {
    uint32_t shape_bytes = 0;
    uint32_t events = 0;
    uint32_t records = 0;
  };

  void clear();

  // Positions must not fall.
  [[gnu::always_inline]] void start(const NodeStart& node, uint32_t position) {
    positions_.push_back(position);
    shape_.push_back(static_cast<char>(node.head));
    if ((node.head & has_names) != 0) wire::put_number(shape_, index_of(node));
    if ((node.head & has_details) != 0) put_details(node);
    if (node.has_record) records_.push_back(node.record);
  }
  [[gnu::always_inline]] void end(uint32_t position) {
    positions_.push_back(position);
    shape_.push_back(static_cast<char>(Part::end));
  }

  Mark mark() const {
    return {static_cast<uint32_t>(shape_.size()), static_cast<uint32_t>(positions_.size()),
            static_cast<uint32_t>(records_.size())};
  }
  // Takes back the last start, which was written at `mark` and has nothing after it.
  void take_back(const Mark& mark);
  // Makes the element that starts at the mark a mere span or division, or a link that leads nowhere.
  void void_meaning(const Mark& mark);

  // One for each start and end so far. They may be changed, as long as they keep their order.
  std::span<uint32_t> positions() { return positions_; }

  // `links` and `images` give the final NodeFacts::number for each that was written. Positions beyond the
  // text are taken as its end. The result lasts until clear().
  std::string_view finish(uint8_t root_flags, size_t text_bytes, std::span<const uint32_t> links,
                          std::span<const uint32_t> images);

 private:
  struct Names {
    uint64_t hash = 0;
    size_t start = 0;  // In names_text_.
  };

  // Returns the index of equal names that the page has had, or else adds the names and returns 0.
  //
  // A slot that an earlier page left can only match the names that this page has put under that index, and
  // those took the same slot. So the result depends on the page alone.
  [[gnu::always_inline]] uint32_t index_of(const NodeStart& node) {
    uint32_t& index = recent_names_[node.names_hash % recent_names_.size()];
    if (index != 0 && index < names_.size() && names_[index].hash == node.names_hash) return index;
    index = add_names(node);
    return 0;
  }
  uint32_t add_names(const NodeStart& node);
  void put_details(const NodeStart& node) {
    wire::put_number(shape_, node.details);
    if (!node.value.empty()) wire::put_text(shape_, node.value);
  }

  Buffer shape_;
  std::vector<uint32_t> positions_;
  std::vector<uint32_t> records_;  // See NodeStart::record.
  std::vector<Names> names_;
  Buffer names_text_;
  std::array<uint32_t, 2048> recent_names_{};  // Indexes into names_, by hash. Any may be out of date.
  Buffer out_;
};

}  // namespace weft::content
