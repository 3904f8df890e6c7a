#include "engine/cluster/redis.hpp"

#include <fmt/core.h>
#include <hiredis/hiredis.h>
#include <sys/socket.h>

#include <future>
#include <thread>

#include "core/percent.hpp"
#include "engine/config/seed_text.hpp"

namespace weft::cluster {
namespace {

using Kind = RedisTrouble::Kind;

constexpr timeval reply_timeout{5, 0};
constexpr auto abort_poll = std::chrono::milliseconds(20);

// Keeps the first error that it meets in `error`.
Reply convert(const redisReply& raw, std::string& error) {
  Reply reply{raw.type == REDIS_REPLY_NIL, raw.str == nullptr ? "" : std::string(raw.str, raw.len),
              raw.integer};
  if (raw.type == REDIS_REPLY_ERROR && error.empty()) error = reply.text;
  for (size_t i = 0; i < raw.elements; ++i) reply.items.push_back(convert(*raw.element[i], error));
  return reply;
}

Kind kind_of(std::string_view error) {
  if (error.starts_with("OOM")) return Kind::out_of_memory;
  return error.starts_with("LOADING") || error.starts_with("BUSY") ? Kind::passing : Kind::refusal;
}

void append(redisContext& context, const Command& command) {
  std::vector<const char*> words;
  std::vector<size_t> lengths;
  for (const std::string& word : command) {
    words.push_back(word.data());
    lengths.push_back(word.size());
  }
  if (redisAppendCommandArgv(&context, static_cast<int>(words.size()), words.data(), lengths.data()) !=
      REDIS_OK)
    throw std::bad_alloc();
}

}  // namespace

RedisAddress RedisAddress::parse(std::string_view url) {
  url.remove_prefix(url.find("://") + 3);
  std::string_view authority = ascii::take_field(url, '/');
  RedisAddress address{.database = std::string(url)};
  if (const size_t at = authority.rfind('@'); at != std::string_view::npos) {
    std::string_view secret = authority.substr(0, at);
    // As redis-cli has it, one word alone is the password.
    if (secret.find(':') != std::string_view::npos)
      address.user = percent_decoded(ascii::take_field(secret, ':'));
    address.password = percent_decoded(secret);
    authority.remove_prefix(at + 1);
  }
  const auto server = config::parse_host_and_port(authority);
  if (!server || !std::all_of(url.begin(), url.end(), ascii::is_digit))
    throw UsageError(
        "cluster.url takes nothing after the server but a database number, as in redis://a.test/2");
  if (server->port != 0) address.port = server->port;
  address.shown = fmt::format("{}:{}", server->host, address.port);
  address.host =
      server->host.starts_with('[') ? server->host.substr(1, server->host.size() - 2) : server->host;
  return address;
}

// Nothing can interrupt getaddrinfo, so it gets a thread that can be left behind.
Redis::Context Redis::dial() const {
  std::packaged_task<Context()> job([host = address_.host, port = address_.port] {
    redisContext* const made = redisConnectWithTimeout(host.c_str(), port, reply_timeout);
    if (made == nullptr) throw std::bad_alloc();
    return Context(made, redisFree);
  });
  std::future<Context> result = job.get_future();
  std::thread(std::move(job)).detach();
  while (result.wait_for(abort_poll) != std::future_status::ready) {
    if (aborted_) return nullptr;
  }
  return result.get();
}

void Redis::connect() {
  {
    Context made = dial();
    const std::lock_guard lock(mutex_);
    context_ = std::move(made);
  }
  if (aborted_) fail(Kind::passing, "was given up on");
  if (context_->err != 0 || redisSetTimeout(context_.get(), reply_timeout) != REDIS_OK)
    fail(Kind::passing, fmt::format("can't be reached ({})", context_->errstr));
  if (!address_.password.empty() || !address_.user.empty()) log_in();
  if (!address_.database.empty()) run({{"SELECT", address_.database}});
}

void Redis::log_in() {
  try {
    run({address_.user.empty() ? Command{"AUTH", address_.password}
                               : Command{"AUTH", address_.user, address_.password}});
  } catch (const RedisTrouble& trouble) {
    // The server's own words may quote the command.
    if (trouble.kind == Kind::refusal) fail(Kind::refusal, "does not take the password in cluster.url");
    throw;
  }
}

void Redis::close() {
  const std::lock_guard lock(mutex_);
  context_.reset();
}

void Redis::abort() {
  aborted_ = true;
  const std::lock_guard lock(mutex_);
  if (context_ && context_->fd >= 0) ::shutdown(context_->fd, SHUT_RDWR);
}

void Redis::fail(Kind kind, std::string_view how) {
  close();
  throw RedisTrouble(kind, fmt::format("Redis at {} {}", address_.shown, how));
}

std::vector<Reply> Redis::run(const Commands& commands) {
  for (const Command& command : commands) append(*context_, command);
  std::vector<Reply> replies;
  std::string error;
  while (replies.size() < commands.size() && error.empty()) {
    void* raw = nullptr;
    if (redisGetReply(context_.get(), &raw) != REDIS_OK)
      fail(Kind::passing, context_->err == REDIS_ERR_EOF ? "has closed the connection" : "does not answer");
    const std::unique_ptr<void, void (*)(void*)> owned(raw, freeReplyObject);
    replies.push_back(convert(*static_cast<redisReply*>(raw), error));
  }
  if (error.starts_with("NOAUTH"))
    fail(Kind::refusal, "needs a password: redis://:PASSWORD@HOST in cluster.url");
  if (!error.empty()) fail(kind_of(error), "answers: " + error);
  return replies;
}

bool Redis::run_atomically(Commands commands) {
  commands.insert(commands.begin(), Command{"MULTI"});
  commands.push_back({"EXEC"});
  return !run(commands).back().nil;
}

}  // namespace weft::cluster
