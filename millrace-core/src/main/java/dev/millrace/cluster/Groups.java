package dev.millrace.cluster;

/** The groups of a cluster. */
public interface Groups {
    /** Joins a group. The member stays in it until every {@link Group} that this returned for the name is closed. */
    Group join(String group);

    /** Returns who owns what in a group, without joining it or calling another member. */
    Assignment assignment(String group);
}
