#include "web/pages/table.hpp"

#include <utility>

#include "core/url.hpp"
#include "reports/scratch_file.hpp"

namespace weft::web {

PageTable::NewRow::NewRow(size_t shard_index, const Record& source)
    : shard(shard_index),
      record(source.id),
      fate(Fate::of(source)),
      origin(std::string(UrlView(source.url()).origin()) + '/'),
      text(searchable_text(source.url())) {}

void PageTable::append(const std::vector<NewRow>& rows) {
  std::string texts;
  for (const NewRow& row : rows) texts += row.text;
  if (!texts_) texts_.emplace(reports::make_scratch_file());
  texts_->write_at(texts_bytes_, texts);
  texts_bytes_ += texts.size();
  for (const NewRow& row : rows)
    rows_.push_back(
        {row.record, row.fate, number_of(row.shard, row.origin), static_cast<uint32_t>(row.text.size())});
}

uint32_t PageTable::number_of(size_t shard, const std::string& origin) {
  const auto known = origin_numbers_.find({shard, origin});
  if (known != origin_numbers_.end()) return known->second;
  const std::string_view kept = origins_.emplace_back(shard, origin).second;
  return origin_numbers_[{shard, kept}] = static_cast<uint32_t>(origins_.size() - 1);
}

const PageTable::Row* PageTable::Cursor::next() {
  while (position_ < version_) {
    const Row& row = table_.rows_[position_++];
    const uint64_t offset = std::exchange(text_offset_, text_offset_ + row.text_bytes);
    if (version_ < row.superseded_in && takes_origin(row.origin) && has_text(offset, row.text_bytes))
      return &row;
  }
  return nullptr;
}

bool PageTable::Cursor::takes_origin(uint32_t origin) {
  if (origin >= taken_origins_.size()) taken_origins_.resize(table_.origins_.size());
  std::optional<bool>& taken = taken_origins_[origin];
  if (!taken) taken = filter_.takes_origin(table_.origins_[origin].first, table_.origins_[origin].second);
  return *taken;
}

bool PageTable::Cursor::has_text(uint64_t offset, size_t bytes) {
  constexpr size_t window_bytes = 256 << 10;
  const std::string& wanted = filter_.text();
  if (wanted.empty()) return true;
  if (offset + bytes > window_offset_ + window_.size()) {
    window_offset_ = offset;
    window_.resize(std::min<uint64_t>(std::max(bytes, window_bytes), table_.texts_bytes_ - offset));
    table_.texts_->read_at(offset, window_.data(), window_.size());
  }
  return std::string_view(window_).substr(offset - window_offset_, bytes).find(wanted) !=
         std::string_view::npos;
}

}  // namespace weft::web
