#include "tests/formats/sample.hpp"

#include "core/ascii.hpp"
#include "tests/support/weft.hpp"

namespace weft::test {
namespace {

std::string output_of(const Finished& finished) {
  if (finished.status != 0) throw std::runtime_error("weft failed: " + finished.err);
  return finished.out;
}

std::string fields_of(const std::string& json, const Strings& names) {
  const Row row = parse_json_lines(json).at(0);
  std::string line;
  for (const std::string& name : names) line += (line.empty() ? "" : " ") + name + "=" + field(row, name);
  return line;
}

}  // namespace

Strings Sample::directories() const {
  Strings names;
  for (const auto& entry : std::filesystem::directory_iterator(root_)) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

RedisServer& Sample::redis() { return redis_ ? *redis_ : redis_.emplace(Strings{"--dir", root_}); }

std::unique_ptr<Process> Sample::start(Strings arguments, bool is_shard) {
  arguments.insert(arguments.begin(), weft_);
  for (const std::string& word : site_.settings()) arguments.push_back(word);
  if (is_shard) arguments.insert(arguments.end(), {"--set", "cluster.url=" + redis().url()});
  return std::make_unique<Process>(std::move(arguments), Launch{.directory = root_});
}

Strings Sample::read(Strings arguments) const {
  arguments.insert(arguments.begin(), weft_);
  const std::string output = output_of(run(std::move(arguments), {.directory = root_}));
  Strings lines;
  for (std::string_view rest = output; !rest.empty();) lines.emplace_back(ascii::take_field(rest, '\n'));
  return lines;
}

Strings Sample::read_all(const std::string& command, const Strings& arguments) const {
  Strings words = directories();
  words.insert(words.begin(), command);
  words.insert(words.end(), arguments.begin(), arguments.end());
  return read(std::move(words));
}

void Sample::run_everywhere(const std::string& command) {
  const Strings names = directories();
  std::vector<std::unique_ptr<Process>> running;
  for (const std::string& name : names)
    running.push_back(start({command, name, "--set", "scope.max_pages=none"}, names.size() > 1));
  for (const auto& process : running) output_of(process->wait());
}

void Sample::resume() { run_everywhere("resume"); }

void Sample::recrawl() {
  site_.set_edition(3);
  run_everywhere("recrawl");
}

Strings Sample::contents() const {
  Strings lines;
  for (const std::string& row : read_all("export", {"pages"}))
    lines.push_back(fields_of(row, {"url", "outcome", "status", "depth", "change", "title", "content_hash"}));
  std::ranges::sort(lines);
  for (const std::string& name : directories()) {
    lines.push_back(fields_of(read({"status", name, "--json"}).at(0),
                              {"state", "pages", "queued", "skipped", "hosts", "sitemaps", "pass"}));
  }
  return lines;
}

}  // namespace weft::test
