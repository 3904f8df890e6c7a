#include "engine/render/devtools.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "core/ascii.hpp"

namespace weft::render {
namespace {

constexpr size_t most_message_bytes = 512 << 20;

enum class Surrogate { none, high, low };

Surrogate surrogate_at(std::string_view text, size_t at) {
  if (at + 6 > text.size() || text.substr(at, 2) != "\\u" || ascii::to_lower(text[at + 2]) != 'd')
    return Surrogate::none;
  const int digit = ascii::hex_value(text[at + 3]);
  return digit >= 12 ? Surrogate::low : digit >= 8 ? Surrogate::high : Surrogate::none;
}

}  // namespace

std::string without_lone_surrogates(std::string_view json_text) {
  std::string text(json_text);
  for (size_t at = text.find('\\'); at != npos; at = text.find('\\', at + 2)) {
    const Surrogate first = surrogate_at(text, at);
    if (first == Surrogate::high && surrogate_at(text, at + 6) == Surrogate::low) {
      at += 6;
    } else if (first != Surrogate::none) {
      text.replace(at + 2, 4, "FFFD");
    }
  }
  return text;
}

const json::value& value_at(const json::value& value, std::string_view pointer) {
  static const json::value missing;
  json::error_code error;
  const json::value* found = value.find_pointer(pointer, error);
  return found != nullptr ? *found : missing;
}

std::string_view text_at(const json::value& value, std::string_view pointer) {
  const json::string* text = value_at(value, pointer).if_string();
  return text != nullptr ? std::string_view(*text) : std::string_view();
}

int64_t number_at(const json::value& value, std::string_view pointer) {
  const int64_t* number = value_at(value, pointer).if_int64();
  return number != nullptr ? *number : 0;
}

bool flag_at(const json::value& value, std::string_view pointer) { return value_at(value, pointer) == true; }

int64_t DevTools::send(std::string_view method, json::object parameters, std::string_view session) {
  json::object command{{"id", ++last_id_}, {"method", method}};
  command["params"] = std::move(parameters);
  if (!session.empty()) command["sessionId"] = session;
  unsent_.append(json::serialize(command)).push_back('\0');
  return last_id_;
}

std::optional<Message> DevTools::receive(Duration most, int wake) {
  for (const Instant deadline = Clock::now() + most;;) {
    if (auto message = take_message()) return message;
    write_some();
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const auto events = static_cast<short>(unsent_.empty() ? POLLIN : POLLIN | POLLOUT);
    std::array<pollfd, 2> polled{{{socket_, events, 0}, {wake, POLLIN, 0}}};
    const int ready =
        poll(polled.data(), polled.size(), static_cast<int>(std::max<int64_t>(left.count(), 0)));
    if ((polled[0].revents & ~POLLOUT) != 0) read_some();
    if (ready == 0 || polled[1].revents != 0) return take_message();
  }
}

std::optional<Message> DevTools::take_message() {
  const size_t end = received_.find('\0', searched_bytes_);
  if (end == npos) {
    received_.erase(0, std::exchange(taken_bytes_, 0));
    searched_bytes_ = received_.size();
    if (received_.size() > most_message_bytes) throw BrowserLost();
    return std::nullopt;
  }
  const std::string_view text = std::string_view(received_).substr(taken_bytes_, end - taken_bytes_);
  taken_bytes_ = searched_bytes_ = end + 1;
  json::error_code error;
  json::value parsed = json::parse(without_lone_surrogates(text), error);
  if (error || !parsed.is_object()) throw BrowserLost();
  Message message{number_at(parsed, "/id"), std::string(text_at(parsed, "/method"))};
  message.body = std::move(parsed.get_object()[message.id == 0 ? "params" : "result"]);
  return message;
}

void DevTools::write_some() {
  if (unsent_.empty()) return;
  const ssize_t count =
      ::send(socket_, unsent_.data() + sent_bytes_, unsent_.size() - sent_bytes_, MSG_NOSIGNAL);
  if (count < 0 && errno != EAGAIN && errno != EINTR) throw BrowserLost();
  sent_bytes_ += std::max<ssize_t>(count, 0);
  if (sent_bytes_ < unsent_.size()) return;
  unsent_.clear();
  sent_bytes_ = 0;
}

void DevTools::read_some() {
  std::array<char, 64 << 10> bytes;
  const ssize_t count = recv(socket_, bytes.data(), bytes.size(), 0);
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) throw BrowserLost();
  received_.append(bytes.data(), std::max<ssize_t>(count, 0));
}

}  // namespace weft::render
