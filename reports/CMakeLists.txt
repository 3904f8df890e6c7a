weft_room(reports USES store LIBRARIES Boost::json)
