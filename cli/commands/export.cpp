#include <fmt/format.h>

#include <thread>

#include "cli/command.hpp"
#include "cli/shard_set.hpp"
#include "core/ascii.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/wacz/wacz.hpp"
#include "store/directory.hpp"
#include "store/export/document_export.hpp"
#include "store/export/item_export.hpp"
#include "store/export/markdown_files.hpp"
#include "store/export/sqlite_export.hpp"

namespace weft::cli {
namespace {

std::vector<std::string> table_names() {
  std::vector<std::string> names;
  for (const ExportTable& table : export_tables()) names.emplace_back(table.name);
  names.emplace_back("items");
  return names;
}

// The values of a flag that can be repeated, or take a list with commas.
std::vector<std::string> listed_values(const Arguments& arguments, const std::string& flag) {
  std::vector<std::string> values;
  for (const std::string& list : arguments.list(flag)) {
    for (std::string_view rest = list; !rest.empty();)
      values.emplace_back(ascii::trim(ascii::take_field(rest, ',')));
  }
  return values;
}

struct ExportRequest {
  std::vector<std::string> directories;
  std::string table;  // It is empty if none was named.
  std::vector<std::string> fields;
  Selection selection;
  RowFormat format = RowFormat::jsonl;
  bool follows = false;
  bool is_filtered = false;  // If so, an empty result says nothing of the crawl.
};

ExportRequest read_export_request(const Arguments& arguments) {
  ExportRequest request{
      .directories = arguments.list("DIR"),
      .fields = listed_values(arguments, "--fields"),
      .format = arguments.text("--format") == "csv" ? RowFormat::csv : RowFormat::jsonl,
      .follows = arguments.has("--follow"),
      .is_filtered = arguments.has("--host") || arguments.has("--status") || arguments.has("--changed")};
  if (arguments.has("--fields") && request.fields.empty())
    throw UsageError("--fields takes names, such as url,title");
  for (const std::string& host : listed_values(arguments, "--host")) request.selection.add_host(host);
  for (const std::string& status : listed_values(arguments, "--status")) request.selection.add_status(status);
  if (arguments.has("--changed")) request.selection.only_changed();

  // TABLE is optional, so the command line leaves it at the end of the directories.
  const std::string last = request.directories.back();
  const bool is_crawl = CrawlDirectory(last).holds_remains();
  const bool needs_no_table = arguments.has("--sqlite") || arguments.has("--wacz");
  if (request.directories.size() == 1 || (is_crawl && needs_no_table)) return request;
  if (std::ranges::count(table_names(), ascii::lowered(last)) != 0) {
    request.table = ascii::lowered(last);
    request.directories.pop_back();
  } else if (!is_crawl && !needs_no_table) {
    throw UsageError(fmt::format("TABLE is one of {}, not '{}'", fmt::join(table_names(), ", "), last));
  }
  return request;
}

// A crawl that was started just before its follower needs a moment to make its directory.
void wait_for_crawls(const std::vector<std::string>& directories) {
  const Instant deadline = Clock::now() + std::chrono::seconds(3);
  for (const std::string& directory : directories) {
    while (!CrawlDirectory(directory).holds_crawl() && Clock::now() < deadline)
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

std::vector<CrawlReader> open_crawl(const ExportRequest& request) {
  if (request.follows) wait_for_crawls(request.directories);
  std::vector<CrawlReader> shards = open_shards(request.directories);
  warn_of_shard_set(request.directories);
  const auto recrawled = [](const CrawlReader& shard) { return shard.status().totals.pass > 0; };
  if (request.selection.wants_changed() && !request.follows &&
      std::none_of(shards.begin(), shards.end(), recrawled))
    fmt::print(stderr, "Nothing has changed, since there has been no `weft recrawl` yet.\n");
  return shards;
}

void for_each_batch(const ExportRequest& request, std::vector<CrawlReader>& shards,
                    const std::function<void(const Batch&)>& visit) {
  if (request.follows) return follow_crawl(shards, request.selection, visit);
  visit(Batch(shards, request.selection));
}

void write_database(const Arguments& arguments, const ExportRequest& request) {
  if (!request.table.empty() || arguments.has("--format"))
    throw UsageError("--sqlite writes every table, and takes neither TABLE nor --format");
  for (const char* flag : {"--fields", "--files", "--follow"}) {
    if (arguments.has(flag))
      throw UsageError(fmt::format("--sqlite writes every table at once, and does not take {}", flag));
  }
  export_sqlite(open_crawl(request), request.selection, arguments.text("--sqlite"));
}

void write_wacz(const Arguments& arguments, const ExportRequest& request) {
  if (!request.table.empty()) throw UsageError("--wacz writes the whole archive, and takes no TABLE");
  for (const char* flag :
       {"--format", "--sqlite", "--files", "--fields", "--follow", "--host", "--status", "--changed"}) {
    if (arguments.has(flag))
      throw UsageError(fmt::format("--wacz writes the whole archive, and does not take {}", flag));
  }
  const std::string file = arguments.text("--wacz");
  if (!file.ends_with(".wacz"))
    throw UsageError(
        fmt::format("replay tools only open a name that ends in .wacz, and '{}' does not", file));
  const wacz::Contents contents = wacz::write(open_crawl(request), file);
  fmt::print(stderr, "{} holds {} and {}.\n", printable(file), counted(contents.pages, "page"),
             counted(contents.captures, "capture"));
  if (contents.pages_left_out > 0) {
    fmt::print(
        stderr,
        "It lacks {}: fetched without --warc, or in a WARC file that is damaged or has been moved away.\n",
        counted(contents.pages_left_out, "page"));
  }
}

void write_files(const Arguments& arguments, const ExportRequest& request) {
  if ((!request.table.empty() && request.table != "documents") || arguments.has("--format"))
    throw UsageError("--files writes documents as Markdown, and takes neither another TABLE nor --format");
  const ExportTable& table = *find_export_table("documents");
  // Each row has the fields of the front matter, and then the file's URL and its body.
  FieldChoice choice = table.choose(request.fields);
  const FieldChoice url_and_body = table.choose({"url", "markdown"});
  std::erase(choice, url_and_body.back());
  const std::vector<Column> front = table.columns_of(choice);
  choice.insert(choice.end(), url_and_body.begin(), url_and_body.end());

  std::vector<CrawlReader> shards = open_crawl(request);
  MarkdownFiles files(arguments.text("--files"));
  DocumentExport documents(choice);
  for_each_batch(request, shards, [&](const Batch& batch) {
    documents.add(batch, [&](Cells cells) {
      const auto* const body = std::get_if<std::string_view>(&cells.back());
      std::string text = front_matter(front, cells) + "\n";
      if (body != nullptr) text.append(*body).append(body->ends_with('\n') ? "" : "\n");
      files.write(std::get<std::string_view>(cells[front.size()]), text);
    });
  });
  fmt::print(stderr, "{} holds {} document{}.\n", printable(arguments.text("--files")),
             with_commas(files.written()), files.written() == 1 ? "" : "s");
  files.check();
}

void write_items(const ExportRequest& request) {
  ItemExport items(stdout, request.format, request.fields);
  std::vector<CrawlReader> shards = open_crawl(request);
  for_each_batch(request, shards, [&](const Batch& batch) { items.add(batch); });
  if (!items.has_items() && !request.is_filtered)
    fmt::print(stderr, "There are no items. They come from the [[items]] rules of a crawl's settings.\n");
}

void write_table(const Arguments& arguments, const ExportRequest& request) {
  if (request.table.empty())
    throw UsageError(fmt::format("name the crawl and then a table ({}), or give --sqlite FILE",
                                 fmt::join(table_names(), ", ")));
  if (request.table == "skipped" && (arguments.has("--status") || arguments.has("--changed")))
    throw UsageError("skipped URLs were never fetched, so --status and --changed don't apply to them");
  if (request.table == "items") return write_items(request);

  const ExportTable& table = *find_export_table(request.table);
  const FieldChoice choice = table.choose(request.fields);
  const std::unique_ptr<TableExport> rows = table.name == "documents"
                                                ? std::make_unique<DocumentExport>(choice)
                                                : std::make_unique<TableExport>(table, choice);
  std::vector<CrawlReader> shards = open_crawl(request);
  RowWriter writer(stdout, request.format, rows->columns());
  bool has_rows = false;
  for_each_batch(request, shards, [&](const Batch& batch) {
    rows->add(batch, [&](Cells cells) {
      writer.write(cells);
      has_rows = true;
    });
    writer.flush();
  });
  if (!has_rows && table.name == "documents" && !request.is_filtered)
    fmt::print(stderr,
               "There are no documents. A document needs text of its own, which a crawl keeps unless "
               "store.text is off.\n");
}

int run_export(const Arguments& arguments) {
  const auto write = arguments.has("--wacz")     ? write_wacz
                     : arguments.has("--sqlite") ? write_database
                     : arguments.has("--files")  ? write_files
                                                 : write_table;
  write(arguments, read_export_request(arguments));
  return 0;
}

}  // namespace

Command export_command() {
  return {
      "export",
      "Write a crawl's records as JSON Lines, CSV, SQLite or Markdown, or its archive as WACZ",
      {{.name = "DIR", .help = "The crawl, or each of its shards", .required = true, .repeated = true},
       {.name = "TABLE", .help = "The records to print", .choices = table_names()},
       {.name = "--format", .value = "FORMAT", .help = "JSON Lines by default", .choices = {"jsonl", "csv"}},
       {.name = "--sqlite", .value = "FILE", .help = "Write every table to a new database instead"},
       {.name = "--files", .value = "FOLDER", .help = "Write a Markdown file for each document instead"},
       {.name = "--wacz", .value = "FILE", .help = "Write the archive as one file for replay tools instead"},
       {.name = "--fields",
        .value = "NAMES",
        .help = "Only these fields, such as url,title,markdown",
        .repeated = true},
       {.name = "--follow", .help = "Go on as records are committed, until the crawl stops"},
       {.name = "--host", .value = "HOST", .help = "Only pages on this host", .repeated = true},
       {.name = "--status",
        .value = "CODE",
        .help = "Only pages with this status, such as 404 or 4xx",
        .repeated = true},
       {.name = "--changed", .help = "Only pages that the latest recrawl found new, changed or gone"}},
      run_export};
}

}  // namespace weft::cli
