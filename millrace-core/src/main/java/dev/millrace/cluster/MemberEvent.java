package dev.millrace.cluster;

/** A change in who belongs to the cluster. */
public record MemberEvent(Kind kind, Member member) {
    /** What happened to the member. */
    public enum Kind {
        JOINED,
        /** It crashed, froze or was cut off. {@link #LEFT} follows; if it comes back, it joins under a new id. */
        UNREACHABLE,
        LEFT
    }
}
