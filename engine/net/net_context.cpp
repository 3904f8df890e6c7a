#include "engine/net/net_context.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "core/error.hpp"
#include "core/version.hpp"
#include "engine/net/http/head_repair.hpp"

namespace weft {
namespace {

std::string user_agent_of(const PolitenessSettings& politeness) {
  std::string agent = fmt::format("{}/{}", politeness.agent, version());
  if (!politeness.contact.empty()) agent += fmt::format(" (+{})", politeness.contact);
  if (std::any_of(agent.begin(), agent.end(), net::is_control)) {
    throw UsageError(
        "politeness.agent and politeness.contact cannot hold a line break or other control character");
  }
  return agent;
}

}  // namespace

NetContext::State::State(const Settings& settings)
    : fetch(settings.fetch),
      user_agent(user_agent_of(settings.politeness)),
      guard(fetch.allow_addresses),
      access(settings.access),
      proxies(fetch.proxy, [](const char* name) { return std::getenv(name); }),
      file_cookies(fetch.cookie_file.empty() ? std::vector<net::Cookie>()
                                             : net::read_cookie_file(fetch.cookie_file)),
      folders(settings.folders),
      tls(fetch.ca_file) {}

NetContext::NetContext(const Settings& settings) : state_(std::make_unique<State>(settings)) {}

NetContext::~NetContext() = default;

const std::string& NetContext::user_agent() const { return state_->user_agent; }

Duration NetContext::handshake_cpu_time() const { return state_->tls.handshake_time(); }

}  // namespace weft
