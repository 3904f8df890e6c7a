#include "parser/documents/pdf.hpp"

#include <fmt/core.h>

#include "core/ascii.hpp"
#include "core/error.hpp"
#include "core/process.hpp"
#include "core/text.hpp"
#include "parser/documents/child_process.hpp"
#include "parser/documents/plain_text.hpp"

namespace weft::documents {
namespace {

constexpr size_t pdf_memory_bytes = 1 << 30;
constexpr size_t pdf_text_bytes = 16 << 20;
// Readers accept a PDF whose header comes after some junk.
constexpr size_t pdf_header_reach = 1024;

std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
  const size_t start = text.find(open);
  if (start == npos) return {};
  text.remove_prefix(start + open.size());
  return text.substr(0, text.find(close));
}

// Takes what is worth keeping from the head that pdftotext prints. Its values are escaped already.
std::string head_of_pdf(std::string_view printed) {
  std::string head;
  const std::string_view title = ascii::trim(between(printed, "<title>", "<"));
  if (!title.empty() && !ascii::iequals(title, "untitled")) head = fmt::format("<title>{}</title>\n", title);
  const auto add_meta = [&](std::string_view field, std::string_view name, size_t most_bytes) {
    const std::string_view value = between(printed, fmt::format(R"(<meta name="{}" content=")", field), "\"");
    if (!value.empty())
      head += fmt::format("<meta name=\"{}\" content=\"{}\">\n", name, value.substr(0, most_bytes));
  };
  add_meta("Subject", "description", npos);
  add_meta("Keywords", "keywords", npos);
  add_meta("Author", "author", npos);
  add_meta("CreationDate", "date", std::string_view("2026-01-02").size());
  return head;
}

// pdftotext puts the text in a pre element, and does not escape it.
std::string_view text_of_pdf(std::string_view printed) {
  constexpr std::string_view start = "<pre>\n";
  constexpr std::string_view end = "</pre>\n</body>\n</html>\n";
  if (printed.ends_with(end)) printed.remove_suffix(end.size());
  const size_t at = printed.find(start);
  return at == npos ? std::string_view() : printed.substr(at + start.size());
}

std::string limit_passed(const ChildResult& run, Duration time_limit) {
  if (run.end == ChildResult::End::out_of_time)
    return fmt::format("the PDF takes more than {} to read", describe(time_limit));
  if (run.end == ChildResult::End::too_much_output) return "the PDF has more than 16 MiB of text";
  const bool lacks_memory = run.errors.find("Out of memory") != npos || run.errors.find("bad_alloc") != npos;
  return run.code != 0 && lacks_memory ? "the PDF takes more than 1 GiB of memory to read" : "";
}

std::string failure_of(const ChildResult& run) {
  constexpr size_t longest_reason = 200;
  if (run.end == ChildResult::End::signalled)
    return fmt::format("pdftotext crashed on the PDF (signal {})", run.code);
  if (run.errors.find("Incorrect password") != npos) return "the PDF needs a password";
  const std::string_view errors = ascii::trim(run.errors);
  const std::string reason = printable(errors.substr(errors.rfind('\n') + 1, longest_reason));
  return fmt::format("pdftotext can't read the PDF ({})",
                     reason.empty() ? fmt::format("status {}", run.code) : reason);
}

}  // namespace

std::string require_pdftotext() {
  if (auto program = find_on_path("pdftotext")) return std::move(*program);
  throw UsageError(
      "reading PDFs (parser.pdf) needs pdftotext, which is not on PATH. To install it: sudo apt-get install "
      "poppler-utils");
}

std::optional<Converted> PdfConverter::convert(std::string_view pdf) const {
  if (pdf.substr(0, pdf_header_reach).find("%PDF-") == npos) return Converted{.problem = "it is not a PDF"};
  const ChildResult run = run_child({program_, "-htmlmeta", "-enc", "UTF-8", "-eol", "unix", "-", "-"}, pdf,
                                    {time_limit_, pdf_memory_bytes, pdf_text_bytes}, is_cancelled_);
  if (run.end == ChildResult::End::cancelled) return std::nullopt;
  const std::string printed = to_valid_utf8(run.output);
  Converted page = convert_plain_text(text_of_pdf(printed));
  page.problem = limit_passed(run, time_limit_);
  page.passed_limit = !page.problem.empty();
  if (!page.passed_limit && run.code != 0) page.problem = failure_of(run);
  if (page.problem.empty() && page.html.empty()) page.problem = "the PDF has no text, so it may be a scan";
  // Of two title elements the first counts, so the PDF's own title wins over its first line.
  page.html.insert(0, head_of_pdf(std::string_view(printed).substr(0, printed.find("<pre>"))));
  return page;
}

}  // namespace weft::documents
