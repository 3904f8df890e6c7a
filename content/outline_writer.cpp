#include "content/outline_writer.hpp"

namespace weft::content {

void OutlineWriter::clear() {
  shape_.clear();
  positions_.clear();
  records_.clear();
  names_.assign(1, {});
  names_text_.clear();
}

uint32_t OutlineWriter::add_names(const NodeStart& node) {
  names_.push_back({node.names_hash, names_text_.size()});
  wire::put_text(names_text_, node.names);
  return static_cast<uint32_t>(names_.size() - 1);
}

void OutlineWriter::take_back(const Mark& mark) {
  const char* const start = shape_.data() + mark.shape_bytes;
  const bool has_new_names = (start[0] & has_names) != 0 && start[1] == 0;
  if (has_new_names) {
    names_text_.truncate(names_.back().start);
    names_.pop_back();
  }
  shape_.truncate(mark.shape_bytes);
  positions_.pop_back();
  records_.resize(mark.records);
}

void OutlineWriter::void_meaning(const Mark& mark) {
  char& head = shape_.data()[mark.shape_bytes];
  const auto part = static_cast<Part>(head & static_cast<uint8_t>(Part::end));
  if (part == Part::link) {
    records_[mark.records] = 0;
  } else {
    head = static_cast<char>((head & (has_names | has_details)) |
                             static_cast<uint8_t>(is_block(part) ? Part::division : Part::span));
  }
}

std::string_view OutlineWriter::finish(uint8_t root_flags, size_t text_bytes, std::span<const uint32_t> links,
                                       std::span<const uint32_t> images) {
  out_.clear();
  wire::put_number(out_, root_flags);
  wire::put_text(out_, shape_.view());

  wire::put_text(out_, names_text_.view());

  shape_.clear();
  std::array<uint32_t, 2> last{};
  for (const uint32_t record : records_) {
    const uint32_t number = (record % 2 == 0 ? links : images)[record / 2];
    const bool rises = number > last[record % 2];
    wire::put_number(shape_, rises ? number - std::exchange(last[record % 2], number) : 0);
  }
  wire::put_text(out_, shape_.view());

  char* const start = out_.prepare(positions_.size() * wire::most_number_bytes<uint32_t>);
  char* next = start;
  size_t before = 0;
  for (const uint32_t position : positions_) {
    const size_t at = std::min<size_t>(position, text_bytes);
    next = wire::write_number(next, at - std::exchange(before, at));
  }
  out_.commit(next - start);
  return out_.view();
}

}  // namespace weft::content
