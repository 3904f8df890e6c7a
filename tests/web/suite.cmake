add_dependencies(web_tests weft)
