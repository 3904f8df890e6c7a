#pragma once

#include <boost/json/object.hpp>
#include <boost/json/value.hpp>
#include <optional>
#include <string>

#include "core/buffer.hpp"
#include "core/time.hpp"

namespace weft::render {

namespace json = boost::json;

// The browser has ended, or can no longer be understood.
struct BrowserLost {};

// A message from the browser: an event, or the reply to a command.
struct Message {
  int64_t id = 0;      // That of the command. It is 0 for an event.
  std::string method;  // The event's name.
  json::value body;    // Its parameters, or the command's result. It is null if the command failed.
};

// The value at a JSON Pointer such as "/request/url". What is missing or of another type gives an empty
// result.
const json::value& value_at(const json::value& value, std::string_view pointer);
std::string_view text_at(const json::value& value, std::string_view pointer);
int64_t number_at(const json::value& value, std::string_view pointer);
bool flag_at(const json::value& value, std::string_view pointer);

// Speaks the Chrome DevTools Protocol on a socket, where each message is JSON followed by a NUL. It never
// blocks beyond the time that it is given, whatever state the browser is in.
class DevTools {
 public:
  explicit DevTools(int socket) : socket_(socket) {}

  // Queues a command, and returns its id. Without a `session`, it is for the browser itself.
  int64_t send(std::string_view method, json::object parameters = {}, std::string_view session = {});
  // Writes what is queued, and waits for a message. Returns nothing once the time is up, or `wake` is
  // readable. Throws BrowserLost.
  std::optional<Message> receive(Duration most, int wake);

 private:
  std::optional<Message> take_message();
  void write_some();
  void read_some();

  const int socket_;
  int64_t last_id_ = 0;
  std::string unsent_;
  size_t sent_bytes_ = 0;
  std::string received_;
  size_t taken_bytes_ = 0;
  size_t searched_bytes_ = 0;  // No message ends between `taken_bytes_` and here.
};

// JavaScript strings may hold half of a surrogate pair, which JSON parsers refuse. This replaces each by
// U+FFFD.
std::string without_lone_surrogates(std::string_view json_text);

}  // namespace weft::render
