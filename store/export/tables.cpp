#include "store/export/tables.hpp"

#include <fmt/format.h>

#include <numeric>

#include "core/error.hpp"
#include "core/spelling.hpp"
#include "store/export/row_text.hpp"

namespace weft {
namespace {

// What a field's cell is made from. A cell whose text has to be computed keeps that text in `scratch`.
template <typename Entry>
struct Source {
  const Page& page;
  const Entry& entry;
  DerivedFields& derived;
  std::string& scratch;

  std::string_view keep(std::string made) const { return scratch = std::move(made); }
};

template <typename Entry>
struct Field {
  Column column;
  Cell (*read)(Source<Entry>);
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

template <typename Entry>
Cell list_cell(const std::vector<Entry>& entries, std::string& out) {
  out = "[";
  for (const Entry& entry : entries) {
    if (out.size() > 1) out += ',';
    append_json(entry, out);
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
    {{"text", CellType::lines}, [](auto s) { return text_cell(s.page.content.text); }},
    {{"content_hash", CellType::text, indexed},
     [](auto s) { return s.page.content_hash ? Cell(s.keep(to_hex(*s.page.content_hash))) : Cell(); }},
    {{"error"}, [](auto s) { return text_cell(s.page.latest_error()); }},
    {{"truncation"}, [](auto s) { return text_cell(name(s.page.truncation)); }},
    {{"change"}, [](auto s) { return text_cell(name(s.page.change)); }},
    {{"headings", CellType::json}, [](auto s) { return list_cell(s.page.content.headings, s.scratch); }},
    {{"json_ld", CellType::json}, [](auto s) { return list_cell(s.page.content.json_ld, s.scratch); }},
    {{"author"}, [](auto s) { return text_cell(s.derived.byline().author); }},
    {{"published"}, [](auto s) { return text_cell(s.derived.byline().published); }},
    {{"rendered", CellType::boolean}, [](auto s) { return Cell(s.page.rendered); }},
    {{"main_text", CellType::lines}, [](auto s) { return text_cell(s.derived.main_content().text()); }},
    {{"markdown", CellType::lines}, [](auto s) { return text_cell(s.derived.main_content().markdown()); }},
};

// The last fields of a page are only given when they are asked for.
constexpr size_t page_fields_on_request = 2;

constexpr Field<Link> link_fields[] = {
    {{"page", CellType::text, indexed}, [](auto s) { return Cell(s.page.url); }},
    {{"url", CellType::text, indexed}, [](auto s) { return Cell(s.entry.url); }},
    {{"tag"}, [](auto s) { return Cell(name(s.entry.tag)); }},
    {{"text"}, [](auto s) { return text_cell(s.entry.text); }},
    {{"rel"}, [](auto s) { return text_cell(s.entry.rel); }},
};

constexpr Field<Meta> meta_fields[] = {
    {{"page", CellType::text, indexed}, [](auto s) { return Cell(s.page.url); }},
    {{"name", CellType::text, indexed}, [](auto s) { return text_cell(s.entry.name); }},
    {{"content"}, [](auto s) { return optional_cell(s.entry.content); }},
};

constexpr Field<Image> image_fields[] = {
    {{"page", CellType::text, indexed}, [](auto s) { return Cell(s.page.url); }},
    {{"url", CellType::text, indexed}, [](auto s) { return Cell(s.entry.url); }},
    {{"alt"}, [](auto s) { return optional_cell(s.entry.alt); }},
    {{"title"}, [](auto s) { return text_cell(s.entry.title); }},
    {{"width", CellType::integer}, [](auto s) { return number_cell(s.entry.width); }},
    {{"height", CellType::integer}, [](auto s) { return number_cell(s.entry.height); }},
};

constexpr Field<Skipped> skipped_fields[] = {
    {{"url", CellType::text, indexed}, [](auto s) { return Cell(s.entry.url); }},
    {{"parent"}, [](auto s) { return text_cell(s.entry.parent); }},
    {{"reason", CellType::text, indexed}, [](auto s) { return Cell(name(s.entry.reason)); }},
    {{"detail"}, [](auto s) { return text_cell(s.entry.detail); }},
};

template <typename Entry, size_t count>
void visit_rows(const Field<Entry> (&fields)[count], const Page& page, std::span<const Entry> entries,
                DerivedFields& derived, const FieldChoice& choice, const RowVisitor& visit) {
  // A choice names each field at most once, but --files adds the URL to it.
  std::array<std::string, count + 1> scratch;
  std::array<Cell, count + 1> cells;
  for (const Entry& entry : entries) {
    for (size_t i = 0; i < choice.size(); ++i)
      cells[i] = fields[choice[i]].read({page, entry, derived, scratch[i]});
    visit(Cells(cells).first(choice.size()));
  }
}

void page_rows(const Record& record, DerivedFields& derived, const FieldChoice& choice,
               const RowVisitor& visit) {
  if (record.kind == RecordKind::page)
    visit_rows(page_fields, record.page, {&record.page, 1}, derived, choice, visit);
}

void skipped_rows(const Record& record, DerivedFields& derived, const FieldChoice& choice,
                  const RowVisitor& visit) {
  if (record.kind == RecordKind::skipped)
    visit_rows(skipped_fields, record.page, {&record.skipped, 1}, derived, choice, visit);
}

template <const auto& fields, auto list>
void content_rows(const Record& record, DerivedFields& derived, const FieldChoice& choice,
                  const RowVisitor& visit) {
  if (record.kind == RecordKind::page)
    visit_rows(fields, record.page, std::span(record.page.content.*list), derived, choice, visit);
}

template <typename Fields>
ExportTable make_table(std::string_view name, const Fields& fields, decltype(ExportTable::rows) rows,
                       size_t on_request = 0) {
  ExportTable table{name, {}, FieldChoice(std::size(fields) - on_request), rows};
  for (const auto& field : fields) table.columns.push_back(field.column);
  std::iota(table.usual.begin(), table.usual.end(), 0);
  return table;
}

ExportTable make_documents_table() {
  ExportTable table = make_table("documents", page_fields, page_rows);
  table.usual = table.choose({"url", "title", "author", "published", "lang", "fetched_at", "markdown"});
  return table;
}

}  // namespace

FieldChoice ExportTable::choose(const std::vector<std::string>& names) const {
  return names.empty() ? usual : choose_fields(name, columns, names);
}

std::vector<Column> ExportTable::columns_of(const FieldChoice& choice) const {
  std::vector<Column> chosen;
  for (const size_t field : choice) chosen.push_back(columns[field]);
  return chosen;
}

std::span<const ExportTable> export_tables() {
  static const std::vector<ExportTable> tables = {
      make_table("pages", page_fields, page_rows, page_fields_on_request),
      make_table("links", link_fields, content_rows<link_fields, &Content::links>),
      make_table("images", image_fields, content_rows<image_fields, &Content::images>),
      make_table("meta", meta_fields, content_rows<meta_fields, &Content::meta>),
      make_table("skipped", skipped_fields, skipped_rows),
      make_documents_table(),
  };
  return tables;
}

FieldChoice choose_fields(std::string_view table, Columns columns, const std::vector<std::string>& names) {
  std::vector<std::string> known;
  for (const Column& column : columns) known.emplace_back(column.name);
  FieldChoice choice;
  for (const std::string& name : names) {
    const size_t field = std::ranges::find(known, name) - known.begin();
    if (field == known.size()) {
      const auto nearest = nearest_word(name, known);
      throw UsageError(fmt::format("{} has no field '{}'; {}", table, name,
                                   nearest ? fmt::format("did you mean '{}'?", *nearest)
                                           : fmt::format("its fields are {}", fmt::join(known, ", "))));
    }
    if (std::ranges::count(choice, field) != 0)
      throw UsageError(fmt::format("--fields names '{}' twice", name));
    choice.push_back(field);
  }
  return choice;
}

const ExportTable* find_export_table(std::string_view name) {
  for (const ExportTable& table : export_tables()) {
    if (table.name == name) return &table;
  }
  return nullptr;
}

std::string to_hex(const Hash128& hash) { return fmt::format("{:016x}{:016x}", hash.high, hash.low); }

}  // namespace weft
