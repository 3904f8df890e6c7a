#include "frontier/health/blame.hpp"

namespace weft {
namespace {

struct Meaning {
  Outcome outcome;
  Blame blame;
};

Meaning meaning_of(Failure failure) {
  switch (failure) {
    case Failure::none: return {Outcome::ok, Blame::url};
    case Failure::private_address: return {Outcome::connect_error, Blame::origin_for_good};
    case Failure::no_such_host: return {Outcome::dns_error, Blame::origin_for_good};
    case Failure::dns_failed:
    case Failure::resolver_down: return {Outcome::dns_error, Blame::origin};
    case Failure::refused:
    case Failure::unreachable: return {Outcome::connect_error, Blame::origin};
    case Failure::connect_timeout: return {Outcome::timeout, Blame::origin};
    case Failure::issuer_unavailable:
    case Failure::tls_handshake: return {Outcome::tls_error, Blame::origin};
    case Failure::tls_certificate: return {Outcome::tls_error, Blame::origin_for_good};
    case Failure::proxy_down:
    case Failure::proxy_refused: return {Outcome::proxy_error, Blame::origin};
    case Failure::timeout: return {Outcome::timeout, Blame::url};
    case Failure::disconnected: return {Outcome::incomplete, Blame::url};
    case Failure::protocol: break;
  }
  return {Outcome::protocol_error, Blame::url_for_good};
}

}  // namespace

Blame blame_of(Failure failure) { return meaning_of(failure).blame; }
Outcome outcome_of(Failure failure) { return meaning_of(failure).outcome; }

}  // namespace weft
