#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <utility>

#include "core/ascii.hpp"
#include "core/error.hpp"
#include "core/spelling.hpp"

namespace weft::cli {
namespace {

using Words = std::vector<std::string>;
using Values = std::map<std::string, Words>;

// Keeps CLI11 from reading a word as a flag or, for "++", a separator. No real argument can hold this
// character.
constexpr char literal_mark = '\0';

std::string unmarked(const std::string& word) { return word.substr(word.starts_with(literal_mark) ? 1 : 0); }

// Whether `word` is a query such as "-hello", which CLI11 would read as the flag -h.
bool is_dashed_query(const Command& command, const std::string& word) {
  if (word.size() < 2 || word[0] != '-' || word[1] == '-' || word == "-h") return false;
  bool takes_query = false;
  for (const Parameter& parameter : command.parameters) {
    if (word.size() == 2 && word[1] == parameter.letter) return false;
    takes_query |= parameter.name == "QUERY";
  }
  return takes_query;
}

bool takes_value(const Parameter& flag) { return !flag.value.empty() || !flag.choices.empty(); }

const Parameter* find_flag(const Command& command, std::string_view name) {
  for (const Parameter& flag : command.parameters) {
    if (flag.is_flag() &&
        (name == flag.name || (name.size() == 2 && name[0] == '-' && name[1] == flag.letter)))
      return &flag;
  }
  return nullptr;
}

// Refuses a flag that lacks its value. CLI11 would take the next word for the value, even if it is another
// flag.
void check_value(const Command& command, std::string_view word, const std::string* next) {
  const size_t equals = word.find('=');
  const Parameter* flag = find_flag(command, word.substr(0, equals));
  if (flag == nullptr) return;
  const bool attached = equals != std::string_view::npos;
  if (attached && !takes_value(*flag)) throw UsageError(flag->name + " takes no value");
  const bool given = attached ? equals + 1 < word.size() : next != nullptr && !next->starts_with("--");
  if (takes_value(*flag) && !given) throw UsageError(flag->name + " needs a value");
}

// The words as CLI11 wants them: last first.
Words prepare(const Command& command, const Words& words) {
  Words prepared;
  bool flags_ended = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word == "--" && !std::exchange(flags_ended, true)) continue;
    const bool literal = flags_ended || word == "++" || is_dashed_query(command, word);
    if (!literal) check_value(command, word, i + 1 < words.size() ? &words[i + 1] : nullptr);
    prepared.push_back(literal ? literal_mark + word : word);
  }
  std::reverse(prepared.begin(), prepared.end());
  return prepared;
}

void declare_flag(CLI::App& app, const Parameter& flag) {
  const std::string names = flag.letter != 0 ? fmt::format("-{},{}", flag.letter, flag.name) : flag.name;
  if (takes_value(flag)) {
    app.add_option(names)->expected(1)->allow_extra_args(false)->take_all();
  } else {
    app.add_flag(names);
  }
}

[[noreturn]] void refuse_flag(const Command& command, const std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  Words flags;
  for (const Parameter& parameter : command.parameters) {
    if (parameter.is_flag()) flags.push_back(parameter.name);
  }
  const auto nearest = nearest_word(name, flags);
  throw UsageError(fmt::format("{} has no flag {}{}", command.name, name,
                               nearest ? fmt::format("; did you mean {}?", *nearest) : ""));
}

// Each required positional parameter gets one word. The words left over go to the optional and repeated ones,
// in order.
void assign_positionals(const Command& command, const Words& words, Values& values) {
  const auto required = std::count_if(command.parameters.begin(), command.parameters.end(),
                                      [](const Parameter& p) { return !p.is_flag() && p.required; });
  auto spare = std::max<ptrdiff_t>(std::ssize(words) - required, 0);
  auto next = words.begin();
  for (const Parameter& parameter : command.parameters) {
    if (parameter.is_flag()) continue;
    const ptrdiff_t own = parameter.required ? 1 : 0;
    const ptrdiff_t extra = parameter.repeated ? spare : std::min(spare, 1 - own);
    spare -= extra;
    const auto end = next + std::min(own + extra, words.end() - next);
    values[parameter.name].assign(next, end);
    next = end;
  }
  if (next != words.end()) throw UsageError(fmt::format("unexpected argument '{}'", *next));
}

// Checks the words given for one parameter, and rewrites each choice in its declared spelling.
void check(const Parameter& parameter, Words& given) {
  const std::string choices = fmt::format("{}", fmt::join(parameter.choices, ", "));
  if (given.empty() && parameter.required)
    throw UsageError(fmt::format("{} is missing{}{}", parameter.name, choices.empty() ? "" : ": ", choices));
  if (given.size() > 1 && !parameter.repeated && !parameter.value.empty())
    throw UsageError(fmt::format("{} can be given only once", parameter.name));
  for (std::string& word : given) {
    word = unmarked(word);
    if (choices.empty()) continue;
    const auto choice = std::find_if(parameter.choices.begin(), parameter.choices.end(),
                                     [&](const std::string& known) { return ascii::iequals(known, word); });
    if (choice == parameter.choices.end())
      throw UsageError(fmt::format("{} is one of {}, not '{}'", parameter.name, choices, word));
    word = *choice;
  }
}

}  // namespace

std::optional<Arguments> parse_arguments(const Command& command, const Words& words) {
  // CLI11 reads the flags. Its own positionals would split "[::1]" as a list, so those are assigned here.
  CLI::App app;
  app.allow_extras();
  for (const Parameter& parameter : command.parameters) {
    if (parameter.is_flag()) declare_flag(app, parameter);
  }
  try {
    app.parse(prepare(command, words));
  } catch (const CLI::CallForHelp&) {
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }

  Words positionals;
  for (const std::string& word : app.remaining()) {
    if (word.size() > 1 && word[0] == '-') refuse_flag(command, word);
    positionals.push_back(unmarked(word));
  }
  Values values;
  assign_positionals(command, positionals, values);
  for (const Parameter& parameter : command.parameters) {
    if (parameter.is_flag()) values[parameter.name] = app.get_option(parameter.name)->results();
    check(parameter, values[parameter.name]);
  }
  return Arguments(std::move(values));
}

}  // namespace weft::cli
