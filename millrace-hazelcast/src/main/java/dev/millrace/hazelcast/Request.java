package dev.millrace.hazelcast;

/** What one member asks of another, or of itself. It may be served twice. Each is listed in {@link MessageSerializer}. */
interface Request<R> {
    R serve(MemberService member);
}
