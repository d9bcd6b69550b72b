package dev.millrace.cluster;

/**
 * One running process of a cluster.
 *
 * @param id new with each start
 * @param address the host and port at which other members reach it
 */
public record Member(String id, String address) {}
