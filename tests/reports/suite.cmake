add_dependencies(reports_tests weft)
