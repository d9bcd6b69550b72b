package dev.millrace.server.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** A mapping whose keys are known to be valid. */
record Section(Setting owner, Map<String, Setting> members) {
    /** Returns a property, unless it is left out or has no value. */
    Optional<Setting> find(String key) {
        return Optional.ofNullable(members.get(key)).filter(member -> !member.isNull());
    }

    /** Changes a definition by a property, if that is given. */
    <T> T with(String key, T definition, BiFunction<T, Setting, T> change) {
        return find(key).map(member -> change.apply(definition, member)).orElse(definition);
    }

    /** Returns the items of a list that may be left out. */
    List<Setting> items(String key) {
        return find(key).map(Setting::items).orElse(List.of());
    }

    /** Reads each entry of a mapping from names to definitions. */
    <T> List<T> named(String key, BiFunction<String, Setting, T> read) {
        return find(key).map(Setting::members).orElse(Map.of()).entrySet().stream()
                .map(member -> read.apply(member.getKey(), member.getValue()))
                .toList();
    }

    Setting require(String key) {
        return find(key).orElseThrow(() -> owner.refuse(key + " is missing; add it"));
    }
}
