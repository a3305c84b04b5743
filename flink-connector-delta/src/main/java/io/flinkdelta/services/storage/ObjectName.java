package io.flinkdelta.services.storage;

import io.flinkdelta.common.io.Location;
import java.util.Objects;

/** A location as an object store's API takes it. The key has no slash at either end. */
record ObjectName(String bucket, String key) {
    static ObjectName of(Location location) {
        String authority = Objects.requireNonNullElse(location.uri().getAuthority(), "");
        return new ObjectName(
                authority.substring(authority.lastIndexOf('@') + 1),
                location.path().replaceAll("^/|/$", ""));
    }

    /** The start of the keys in this folder. */
    String prefix() {
        return key.isEmpty() ? "" : key + "/";
    }

    /** Returns the name of a listed file or subfolder within this folder. */
    String relativize(String listed) {
        return listed.substring(prefix().length()).replaceFirst("/$", "");
    }
}
