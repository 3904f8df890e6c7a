#pragma once

#include "store/migration.hpp"

// Two made-up steps that between them use all that a migration may do.
namespace weft::test {

// Each step appends its new version to this row of `meta`, so a step that is applied twice shows.
inline constexpr std::string_view migration_trail = "trail";

// The step to version 2 moves settings.toml to this name. The step to version 3 changes only the trail.
inline constexpr std::string_view moved_settings = "settings.v2";

std::span<const Migration> sample_migrations();

}  // namespace weft::test
