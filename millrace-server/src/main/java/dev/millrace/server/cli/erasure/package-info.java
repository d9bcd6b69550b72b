/** The commands that erase events, and show how far that is. */
@NullMarked
package dev.millrace.server.cli.erasure;

import org.jspecify.annotations.NullMarked;
