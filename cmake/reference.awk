# Shows Doxygen what is public in a C++ header. Of weft::detail, that is the classes that have a /// comment, whose
# calls the public classes inherit.

NR == 1 { print "/// @file"; sub(/^\/\/ /, "// @brief "); opening = 1 }
!/^\/\// { opening = 0 }
opening { gsub(/<[a-z]+>/, "`&`"); $0 = "/" $0 }

/^namespace (weft::)?detail \{/ { print; hidden = 1; next }
/^\} \/\/ namespace (weft::)?detail/ { hidden = 0 }
hidden && /^\/\/\// { shown = 1 }
hidden && !shown { next }
/^\};/ { shown = 0 }

/^template <> struct std::/, /^\};/ { next }
/^WEFT_(REFLECT|NAME)\(/ { next }
{ sub(/^  protected:/, "  private:"); print }
