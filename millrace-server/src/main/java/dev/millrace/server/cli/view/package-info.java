/** The commands that read and operate views. */
@NullMarked
package dev.millrace.server.cli.view;

import org.jspecify.annotations.NullMarked;
