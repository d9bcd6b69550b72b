package dev.millrace.internal.view.catalog;

import dev.millrace.view.ViewStatus;

/**
 * A generation on its way to going live.
 *
 * @param released whether it goes live once it has caught up, whatever its problems or the view's manual switch
 */
public record PendingBuild(Generation generation, ViewStatus.Kind kind, boolean released) {
    PendingBuild with(Generation changed) {
        return new PendingBuild(changed, kind, released);
    }
}
