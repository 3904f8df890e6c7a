#include "store/export/tables.hpp"

#include <fmt/format.h>

#include "store/export/row_text.hpp"

namespace weft {
namespace {

// What a field's cell is made from. A cell whose text has to be computed keeps that text in `scratch`.
template <typename Item>
struct Source {
  const Page& page;
  const Item& item;
  std::string& scratch;

  std::string_view keep(std::string made) const { return scratch = std::move(made); }
};

template <typename Item>
struct Field {
  Column column;
  Cell (*read)(Source<Item>);
};

constexpr bool indexed = true;

Cell optional_cell(std::optional<std::string_view> value) { return value ? Cell(*value) : Cell(); }
Cell number_cell(std::optional<uint64_t> value) {
  return value ? Cell(static_cast<int64_t>(*value)) : Cell();
}

// Gives null for a page that was parsed from a file, which is known by having neither a status nor a failure.
Cell if_fetched(const Page& page, Cell cell) {
  return page.status != 0 || page.outcome != Outcome::ok ? cell : Cell();
}

void append_json(std::string_view block, std::string& out) { append_json_string(block, out); }

void append_json(const Heading& heading, std::string& out) {
  static constexpr std::array columns = {Column{"level"}, Column{"text"}};
  append_json_object(columns, std::array{Cell(int64_t{heading.level}), Cell(heading.text)}, out);
}

template <typename Item>
Cell list_cell(const std::vector<Item>& items, std::string& out) {
  out = "[";
  for (const Item& item : items) {
    if (out.size() > 1) out += ',';
    append_json(item, out);
  }
  return JsonText{out += ']'};
}

constexpr Field<Page> page_fields[] = {
    {{"url", CellType::text, indexed}, [](auto s) { return Cell(s.page.url); }},
    {{"outcome", CellType::text, indexed}, [](auto s) { return if_fetched(s.page, name(s.page.outcome)); }},
    {{"status", CellType::integer, indexed}, [](auto s) { return status_cell(s.page.status); }},
    {{"fetched_at"}, [](auto s) { return if_fetched(s.page, s.keep(to_rfc3339(s.page.fetched_at))); }},
    {{"elapsed_ms", CellType::integer},
     [](auto s) { return if_fetched(s.page, int64_t{s.page.elapsed_ms}); }},
    {{"depth", CellType::integer}, [](auto s) { return if_fetched(s.page, int64_t{s.page.depth}); }},
    {{"parent"}, [](auto s) { return text_cell(s.page.parent); }},
    {{"content_type"}, [](auto s) { return text_cell(s.page.content_type); }},
    {{"bytes", CellType::integer}, [](auto s) { return number_cell(s.page.bytes); }},
    {{"truncated", CellType::boolean}, [](auto s) { return Cell(s.page.truncation != Truncation::none); }},
    {{"redirect_to"}, [](auto s) { return text_cell(s.page.redirect_to); }},
    {{"title"}, [](auto s) { return text_cell(s.page.content.title); }},
    {{"description"}, [](auto s) { return text_cell(s.page.content.description); }},
    {{"keywords"}, [](auto s) { return text_cell(s.page.content.keywords); }},
    {{"lang"}, [](auto s) { return text_cell(s.page.content.lang); }},
    {{"canonical"}, [](auto s) { return text_cell(s.page.content.canonical); }},
    {{"noindex", CellType::boolean}, [](auto s) { return Cell(s.page.content.noindex); }},
    {{"text"}, [](auto s) { return text_cell(s.page.content.text); }},
    {{"content_hash", CellType::text, indexed},
     [](auto s) { return s.page.content_hash ? Cell(s.keep(to_hex(*s.page.content_hash))) : Cell(); }},
    {{"error"}, [](auto s) { return text_cell(s.page.latest_error()); }},
    {{"truncation"}, [](auto s) { return text_cell(name(s.page.truncation)); }},
    {{"change"}, [](auto s) { return text_cell(name(s.page.change)); }},
    {{"headings", CellType::json}, [](auto s) { return list_cell(s.page.content.headings, s.scratch); }},
    {{"json_ld", CellType::json}, [](auto s) { return list_cell(s.page.content.json_ld, s.scratch); }},
};

constexpr Field<Link> link_fields[] = {
    {{"page", CellType::text, indexed}, [](auto s) { return Cell(s.page.url); }},
    {{"url", CellType::text, indexed}, [](auto s) { return Cell(s.item.url); }},
    {{"tag"}, [](auto s) { return Cell(name(s.item.tag)); }},
    {{"text"}, [](auto s) { return text_cell(s.item.text); }},
    {{"rel"}, [](auto s) { return text_cell(s.item.rel); }},
};

constexpr Field<Meta> meta_fields[] = {
    {{"page", CellType::text, indexed}, [](auto s) { return Cell(s.page.url); }},
    {{"name", CellType::text, indexed}, [](auto s) { return text_cell(s.item.name); }},
    {{"content"}, [](auto s) { return optional_cell(s.item.content); }},
};

constexpr Field<Image> image_fields[] = {
    {{"page", CellType::text, indexed}, [](auto s) { return Cell(s.page.url); }},
    {{"url", CellType::text, indexed}, [](auto s) { return Cell(s.item.url); }},
    {{"alt"}, [](auto s) { return optional_cell(s.item.alt); }},
    {{"title"}, [](auto s) { return text_cell(s.item.title); }},
    {{"width", CellType::integer}, [](auto s) { return number_cell(s.item.width); }},
    {{"height", CellType::integer}, [](auto s) { return number_cell(s.item.height); }},
};

constexpr Field<Skipped> skipped_fields[] = {
    {{"url", CellType::text, indexed}, [](auto s) { return Cell(s.item.url); }},
    {{"parent"}, [](auto s) { return text_cell(s.item.parent); }},
    {{"reason", CellType::text, indexed}, [](auto s) { return Cell(name(s.item.reason)); }},
    {{"detail"}, [](auto s) { return text_cell(s.item.detail); }},
};

template <typename Item, size_t count>
void visit_rows(const Field<Item> (&fields)[count], const Page& page, std::span<const Item> items,
                const RowVisitor& visit) {
  std::array<std::string, count> scratch;
  std::array<Cell, count> cells;
  for (const Item& item : items) {
    for (size_t i = 0; i < count; ++i) cells[i] = fields[i].read({page, item, scratch[i]});
    visit(cells);
  }
}

void page_rows(const Record& record, const RowVisitor& visit) {
  if (record.kind == RecordKind::page) visit_rows(page_fields, record.page, {&record.page, 1}, visit);
}

void skipped_rows(const Record& record, const RowVisitor& visit) {
  if (record.kind == RecordKind::skipped)
    visit_rows(skipped_fields, record.page, {&record.skipped, 1}, visit);
}

template <const auto& fields, auto list>
void content_rows(const Record& record, const RowVisitor& visit) {
  if (record.kind == RecordKind::page)
    visit_rows(fields, record.page, std::span(record.page.content.*list), visit);
}

template <typename Fields>
std::vector<Column> columns_of(const Fields& fields) {
  std::vector<Column> columns;
  for (const auto& field : fields) columns.push_back(field.column);
  return columns;
}

}  // namespace

std::span<const ExportTable> export_tables() {
  static const std::vector<ExportTable> tables = {
      {"pages", columns_of(page_fields), page_rows},
      {"links", columns_of(link_fields), content_rows<link_fields, &Content::links>},
      {"images", columns_of(image_fields), content_rows<image_fields, &Content::images>},
      {"meta", columns_of(meta_fields), content_rows<meta_fields, &Content::meta>},
      {"skipped", columns_of(skipped_fields), skipped_rows},
  };
  return tables;
}

const ExportTable* find_export_table(std::string_view name) {
  for (const ExportTable& table : export_tables()) {
    if (table.name == name) return &table;
  }
  return nullptr;
}

std::string to_hex(const Hash128& hash) { return fmt::format("{:016x}{:016x}", hash.high, hash.low); }

}  // namespace weft
