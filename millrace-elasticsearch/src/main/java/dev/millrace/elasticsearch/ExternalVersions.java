package dev.millrace.elasticsearch;

import dev.millrace.view.Revision;

/**
 * Turns revisions into the server's external versions. Each revision has a band of them, and is written with the first.
 * A plain client's write adds one to the version, and so does a repair; were versions the revisions themselves, either
 * would take the place of the next revision, which the server would then refuse as one that it has already.
 */
final class ExternalVersions {
    private static final long BAND = 1_000_000;

    private ExternalVersions() {}

    static long first(Revision revision) {
        return revision.value() * BAND;
    }

    /** Returns a version of the revision that is above what a plain client's deletion of it leaves behind. */
    static long middle(Revision revision) {
        return first(revision) + BAND / 2;
    }

    static Revision revision(long version) {
        return new Revision(version / BAND);
    }
}
