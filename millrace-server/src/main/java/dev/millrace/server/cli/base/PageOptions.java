package dev.millrace.server.cli.base;

import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.client.JsonObject;
import dev.millrace.client.ResultPage;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The {@code --limit} option, and the reading of as many pages as it takes. */
public final class PageOptions {
    @Option(
            names = "--limit",
            order = 50,
            paramLabel = "N|all",
            converter = LimitConverter.class,
            description = "How many to print. Default: 100.")
    private long limit = Limits.DEFAULT_PAGE_ITEMS;

    public long limit() {
        return limit;
    }

    static final class LimitConverter implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            if (!text.matches("all|[1-9]\\d{0,17}")) {
                throw new TypeConversionException("give a number from 1, or all");
            }
            return text.equals("all") ? Long.MAX_VALUE : Long.parseLong(text);
        }
    }

    /**
     * Reads pages up to the limit, and returns them as one page.
     *
     * @param items the property that holds a page's items
     * @param start where the first page begins, if not at the beginning
     */
    public Json read(ApiClient client, ApiCall request, String items, @Nullable Object start) {
        List<JsonObject> all = new ArrayList<>();
        Object from = start;
        ResultPage page;
        Map<String, Json> more = new LinkedHashMap<>();
        do {
            Json answer = client.call(request.with(items.equals("events") ? "from" : "cursor", from)
                    .with("limit", Math.min(limit - all.size(), Limits.PAGE_ITEMS)));
            page = answer.as(ResultPage.class);
            if (page.total() != null) {
                JsonObject.of(answer).properties().forEach(more::putIfAbsent);
            }
            all.addAll(page.items());
            from = page.continuation();
        } while (all.size() < limit && page.hasMore());
        Map<String, @Nullable Object> joined = new LinkedHashMap<>();
        if (page.total() != null) {
            joined.put("total", page.total());
        }
        joined.put(items, all);
        if (page.end() == null) {
            joined.put("cursor", page.cursor());
            joined.put("problems", page.problems());
        } else {
            joined.put("next", page.next());
            joined.put("end", page.end());
        }
        // Whatever else a search says, such as its facets.
        more.keySet().removeAll(joined.keySet());
        joined.putAll(more);
        return Json.of(joined);
    }
}
