/** Calls the server's HTTP API, without the engine. The command line is built on it. */
@NullMarked
package dev.millrace.client;

import org.jspecify.annotations.NullMarked;
