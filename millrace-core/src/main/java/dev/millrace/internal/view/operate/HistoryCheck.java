package dev.millrace.internal.view.operate;

import dev.millrace.failure.Code;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.internal.removal.RetentionRule;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.fold.TableFold;
import dev.millrace.internal.view.fold.ViewOutline;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Refuses a view whose rebuild would give other documents, because retention shortens its streams or has done so. */
public record HistoryCheck(RedactedLog log, Supplier<List<RetentionRule>> rules) {

    void check(ViewOutline outline, Projection projection) {
        log.head();
        Stream.concat(rules.get().stream().map(RetentionRule::floor), log.notices().floors().floors().stream())
                .filter(floor ->
                        floor.concerns(outline.filter()) && !TableFold.bears(outline, projection, floor.byAge()))
                .findFirst()
                .ifPresent(floor -> {
                    throw TableFold.needsWholeHistory(Code.INVALID_CONFIGURATION, outline, floor.describe());
                });
    }
}
