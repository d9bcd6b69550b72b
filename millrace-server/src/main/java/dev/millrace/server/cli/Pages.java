package dev.millrace.server.cli;

import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.server.client.Client;
import dev.millrace.server.client.Request;
import dev.millrace.server.client.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The {@code --limit} option, and the reading of as many pages as it takes. */
final class Pages {
    @Option(
            names = "--limit",
            order = 50,
            paramLabel = "N|all",
            converter = Limit.class,
            description = "How many to print. Default: 100.")
    private long limit = Limits.DEFAULT_PAGE_ITEMS;

    static final class Limit implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            if (!text.matches("all|[1-9]\\d{0,17}")) {
                throw new TypeConversionException("give a number from 1, or all");
            }
            return text.equals("all") ? Long.MAX_VALUE : Long.parseLong(text);
        }
    }

    /**
     * Returns the last page, with the items of all pages in it.
     *
     * @param items the member that holds a page's items
     * @param request makes the request that goes on after a page; the first follows JSON's null
     */
    Value read(Client client, String items, Function<Value, Request> request) {
        List<Json> all = new ArrayList<>();
        var page = new Value(Json.NULL);
        int pages = 0;
        do {
            page = client.call(request.apply(page).with("limit", Math.min(limit - all.size(), Limits.PAGE_ITEMS)));
            page.get(items).elements().forEach(item -> all.add(item.json()));
            pages++;
        } while (all.size() < limit && hasMore(page));
        if (pages == 1) {
            return page;
        }
        Map<String, Object> joined = new LinkedHashMap<>();
        page.members().forEach((name, value) -> joined.put(name, name.equals(items) ? all : value.json()));
        return new Value(Json.of(joined));
    }

    static boolean hasMore(Value page) {
        return page.members().containsKey("end")
                ? !page.get("end").isTrue()
                : !page.get("cursor").isNull();
    }
}
