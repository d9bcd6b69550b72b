package dev.millrace.server.config;

import java.util.Map;
import java.util.Optional;

/** A mapping whose keys are known to be valid. */
record Section(Setting owner, Map<String, Setting> members) {
    /** Returns a member, unless it is left out or has no value. */
    Optional<Setting> find(String key) {
        return Optional.ofNullable(members.get(key)).filter(member -> !member.isNull());
    }

    Setting require(String key) {
        return find(key).orElseThrow(() -> owner.refuse(key + " is missing; add it"));
    }
}
