package dev.millrace.generation;

import dev.millrace.view.ViewStatus;

/**
 * A generation on its way to going live.
 *
 * @param released whether it goes live once it has caught up, whatever its problems or the view's manual switch
 */
record Build(Generation generation, ViewStatus.Kind kind, boolean released) {
    Build with(Generation changed) {
        return new Build(changed, kind, released);
    }
}
