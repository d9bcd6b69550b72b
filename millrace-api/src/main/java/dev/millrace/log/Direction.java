package dev.millrace.log;

/** Which way a read goes. */
public enum Direction {
    FORWARD,
    BACKWARD
}
