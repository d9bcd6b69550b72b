package dev.millrace.source;

/** Which of a source's events stay in the log. */
public enum Keep {
    /** Each key's last one. Only the views that name the source get them. */
    LAST,
    /** All of them. They are ordinary events, which any view can fold. */
    ALL
}
