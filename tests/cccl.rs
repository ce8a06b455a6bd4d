testkit::suite! {}
