#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

struct evp_pkey_st;
struct ssl_st;
struct x509_st;

namespace weft::synthetic {

// When a certificate is valid, counted from now. Both times are negative for an expired one.
struct Validity {
  std::chrono::hours from{-24};
  std::chrono::hours until{24 * 30};
};

// A throwaway X.509 certificate with its own P-256 key, and the intermediates that lead to its root.
class Certificate {
 public:
  static Certificate root(const std::string& name);
  Certificate issue_intermediate(const std::string& name, Validity validity = {}) const;
  // `names` are host names, wildcards or IP addresses.
  Certificate issue_leaf(const std::vector<std::string>& names, Validity validity = {}) const;
  // A leaf of the old kind, with no list of alternative names.
  Certificate issue_by_common_name(const std::string& name) const;

  // The same authority, whose certificates name these URLs as the places to download it from.
  Certificate published_at(std::vector<std::string> urls) const;

  // The same certificate without its intermediates, as a misconfigured server presents it.
  Certificate without_chain() const;

  std::string pem() const;  // This certificate, then its intermediates.
  std::string der() const;  // This certificate alone.
  std::string key_pem() const;

  // Makes the server side of a TLS connection present it.
  bool present_on(ssl_st* connection) const;

 private:
  Certificate(const std::string& name, Validity validity, const Certificate* issuer);
  void extend(int id, const std::string& value, const Certificate& issuer) const;
  void sign_as_authority(const Certificate& issuer) const;
  void sign(const Certificate& issuer) const;

  std::shared_ptr<evp_pkey_st> key_;
  std::shared_ptr<x509_st> x509_;
  std::vector<std::shared_ptr<x509_st>> chain_;
  std::vector<std::string> urls_;
  bool is_root_;
};

}  // namespace weft::synthetic
