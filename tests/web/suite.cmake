add_dependencies(web_tests weft file_faults)
