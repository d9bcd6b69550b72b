package dev.millrace.internal.wire;

/** The JSON form of a member of the cluster. */
public record MemberJson(String address, int partitions, boolean self) {}
