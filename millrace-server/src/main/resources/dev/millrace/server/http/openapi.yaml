openapi: 3.1.0
info:
  title: Millrace
  version: "1"
  description: An event log and the read models built from it. Ids and keys are percent-encoded path segments.
  license: {name: Apache-2.0, identifier: Apache-2.0}

paths:
  /streams:
    get:
      operationId: listStreams
      summary: Lists streams in order of id
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/prefix"
        - $ref: "#/components/parameters/containing"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Streams"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /streams/{stream}:
    post:
      operationId: append
      summary: Appends to one stream, all or none
      security: [{token: [write]}]
      parameters:
        - $ref: "#/components/parameters/stream"
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Append"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Appended"}}}}
        default: {$ref: "#/components/responses/Failure"}
    get:
      operationId: readStream
      summary: Reads a page of a stream
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/stream"
        - $ref: "#/components/parameters/fromVersion"
        - $ref: "#/components/parameters/direction"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/StreamPage"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /streams/{stream}/{version}:
    get:
      operationId: readEvent
      summary: Reads one event
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/stream"
        - $ref: "#/components/parameters/version"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Event"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /events:
    post:
      operationId: appendAll
      summary: Appends to several streams, all or nothing
      security: [{token: [write]}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Appends"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/AppendedAll"}}}}
        default: {$ref: "#/components/responses/Failure"}
    get:
      operationId: readLog
      summary: Reads a page of the whole log
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/fromPosition"
        - $ref: "#/components/parameters/direction"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/oneStream"
        - $ref: "#/components/parameters/streams"
        - $ref: "#/components/parameters/types"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/type"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/LogPage"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /events/query:
    post:
      operationId: queryLog
      summary: Reads a page of the events that match a query by types and tags
      security: [{token: [read]}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/LogQuery"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Matches"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /events/live:
    get:
      operationId: followLog
      summary: Streams the backlog and then live events
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/caughtUp"
        - $ref: "#/components/parameters/liveAfter"
        - $ref: "#/components/parameters/oneStream"
        - $ref: "#/components/parameters/streams"
        - $ref: "#/components/parameters/types"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/Last-Event-ID"
        - $ref: "#/components/parameters/type"
      responses:
        "200": {description: "Each message has a position as its id and an Event as its data; the first has only the id where the stream begins", content: {"text/event-stream": {}}}
        default: {$ref: "#/components/responses/Failure"}
  /events/next:
    get:
      operationId: pollLog
      summary: Gives the next batch of events after a position, and waits if there is none
      security: [{token: [read]}]
      parameters:
        - {name: after, in: query, description: The head of the answer before; by default the start, schema: {type: string}}
        - {name: since, in: query, description: What retention has deleted up to this position does not count as missed, schema: {type: string}}
        - {name: log, in: query, description: The id of the log that is being read; any other is refused, schema: {type: string}}
        - {name: wait, in: query, description: How long to wait for an event, schema: {type: string, default: 5s}}
        - $ref: "#/components/parameters/oneStream"
        - $ref: "#/components/parameters/streams"
        - $ref: "#/components/parameters/types"
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/tag"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Matches"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /head:
    get:
      operationId: readHead
      summary: Gives the position of the newest event
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/erasures"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Head"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /head/skip:
    post:
      operationId: skipPositions
      summary: Has later events lie above every position that any log has given out, as a restore needs
      security: [{token: [admin]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Head"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /events/restore:
    post:
      operationId: restoreEvents
      summary: Appends a backup's events, with the versions and times of recording that they had
      security: [{token: [admin]}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Restore"}}}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Failure"}
  /expired:
    get:
      operationId: readExpired
      summary: Says what retention has deleted
      security: [{token: [read]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Expired"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /checkpoints:
    get:
      operationId: readCheckpoints
      summary: Gives the consumers as a backup holds them
      security: [{token: [read]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Checkpoints"}}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: restoreCheckpoints
      summary: Stores a backup's consumers, at positions of this log, in the place of any with those names
      security: [{token: [admin]}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Checkpoints"}}}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Failure"}
  /checkpoints/erasures:
    get:
      operationId: readErasureRequests
      summary: Gives a page of the requests to erase, of which a backup's consumers may have yet to hear
      security: [{token: [read]}]
      parameters:
        - {name: from, in: query, description: The number of the first, schema: {type: integer, minimum: 0}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/SavedRequests"}}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: restoreErasureRequest
      summary: Appends one of those to a restored log
      security: [{token: [admin]}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/SavedRequest"}}}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Failure"}
  /erasures:
    post:
      operationId: erase
      summary: Erases a stream, the events with a tag, or what a receipt lists
      security: [{token: [admin]}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/ErasureRequest"}}}}
      responses:
        "202": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Erasure"}}}}
        default: {$ref: "#/components/responses/Failure"}
    get:
      operationId: listErasures
      summary: Lists the receipts, newest first
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Erasures"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /erasures/purge:
    post:
      operationId: purge
      summary: Starts a purge for all erasures so far
      security: [{token: [admin]}]
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Failure"}
  /erasures/{id}:
    get:
      operationId: readErasure
      summary: Gives an erasure's receipt
      security: [{token: [read]}]
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Erasure"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /sites:
    get:
      operationId: listSites
      summary: Says what each site holds back of purges and retention
      security: [{token: [read]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Sites"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /sites/{name}:
    delete:
      operationId: forgetSite
      summary: Stops waiting for a site that is gone
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Failure"}
  /views:
    get:
      operationId: listViews
      summary: Gives every view's status
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/sources"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Views"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}:
    get:
      operationId: viewStatus
      summary: Gives a view's status
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/wait"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Failure"}
    put:
      operationId: applyView
      summary: Applies a definition, as a start does
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/view"
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Definition"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: dropView
      summary: Deletes every generation of a view
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/view"
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/definition:
    get:
      operationId: viewDefinition
      summary: Gives the live definition
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/view"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Definition"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/documents:
    get:
      operationId: queryView
      summary: Filters and orders a view's documents
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/where"
        - $ref: "#/components/parameters/parameters"
        - $ref: "#/components/parameters/order"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/reader"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Documents"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/documents/{key}:
    get:
      operationId: getViewDocument
      summary: Reads a key's document
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/asOf"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/reader"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Versioned"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/documents/{key}/events:
    get:
      operationId: documentHistory
      summary: Gives the events that made a document, newest first
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/documents/{key}/history:
    get:
      operationId: documentSteps
      summary: Pages through a key's events, newest first, with the effect of each
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Steps"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/search:
    get:
      operationId: searchView
      summary: Searches a view's index
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/match"
        - $ref: "#/components/parameters/facets"
        - $ref: "#/components/parameters/facetLimit"
        - $ref: "#/components/parameters/highlight"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/where"
        - $ref: "#/components/parameters/parameters"
        - $ref: "#/components/parameters/order"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/facet"
        - $ref: "#/components/parameters/reader"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Hits"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/live:
    get:
      operationId: followView
      summary: Streams the present page of a query or search, and then each changed one
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/match"
        - $ref: "#/components/parameters/facets"
        - $ref: "#/components/parameters/facetLimit"
        - $ref: "#/components/parameters/highlight"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/where"
        - $ref: "#/components/parameters/parameters"
        - $ref: "#/components/parameters/order"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/Last-Event-ID"
        - $ref: "#/components/parameters/facet"
        - $ref: "#/components/parameters/reader"
      responses:
        "200":
          description: >-
            Each message has a position as its id. Its data is Documents, or Hits if any parameter that only a search takes is given.
            While the page may be out of date it also has the property stale, with the cause. A message named error has a Failure, and is the last.
          content: {"text/event-stream": {}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/problems:
    get:
      operationId: viewProblems
      summary: Lists what could not be processed
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/of"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Problems"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/pause:
    post:
      operationId: pause
      summary: Pauses a part of a view's work
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/part"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/resume:
    post:
      operationId: resume
      summary: Resumes a part of a view's work
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/part"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/throttle:
    post:
      operationId: throttle
      summary: Limits a part of a view's work
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/rate"
        - $ref: "#/components/parameters/part"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/rebuild:
    post:
      operationId: rebuild
      summary: Starts a generation that folds the whole log again
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/generation"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/reindex:
    post:
      operationId: reindex
      summary: Starts a generation that makes a new index from the stored documents
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/generation"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/rollback:
    post:
      operationId: rollback
      summary: Lets the previous generation catch up and switches back to it
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/generation"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/switch:
    post:
      operationId: switchOver
      summary: Releases a build, which goes live once it has caught up
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/generation"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/cancel:
    post:
      operationId: cancel
      summary: Abandons the build under way
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/generation"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /views/{view}/verify:
    post:
      operationId: verify
      summary: Compares the copies with a replay of the log, which may take minutes
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/view"
        - $ref: "#/components/parameters/repair"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Verification"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /sources:
    get:
      operationId: listSources
      summary: Lists the sources' statuses
      security: [{token: [read]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Sources"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /sources/{name}:
    get:
      operationId: readSource
      summary: Gives a source's status
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Source"}}}}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: dropSource
      summary: Stops a source, and removes what Millrace made in its database
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Failure"}
  /sources/{name}/pause:
    post:
      operationId: pauseSource
      summary: Pauses a source
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Source"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /sources/{name}/resume:
    post:
      operationId: resumeSource
      summary: Resumes a source
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Source"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /sources/{name}/rescan:
    post:
      operationId: rescanSource
      summary: Compares all of a source's rows with the log
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Source"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /consumers:
    get:
      operationId: listConsumers
      summary: Lists the consumers' statuses
      security: [{token: [read]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Consumers"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /consumers/{name}:
    get:
      operationId: readConsumer
      summary: Gives a consumer's status
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/consumerWait"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Consumer"}}}}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: dropConsumer
      summary: Deletes a consumer's checkpoints, holds and settings
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Failure"}
  /consumers/{name}/problems:
    get:
      operationId: listConsumerProblems
      summary: Lists the events on which a consumer fails
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Problems"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /consumers/{name}/pause:
    post:
      operationId: pauseConsumer
      summary: Pauses a consumer
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Consumer"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /consumers/{name}/resume:
    post:
      operationId: resumeConsumer
      summary: Resumes a consumer
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Consumer"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /consumers/{name}/throttle:
    post:
      operationId: throttleConsumer
      summary: Limits how fast a consumer works
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/rate"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Consumer"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /consumers/{name}/reset:
    post:
      operationId: resetConsumer
      summary: Makes a consumer go on after a position
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/resetTo"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Consumer"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /consumers/{name}/skip:
    post:
      operationId: skipConsumer
      summary: Gives up the failed event that holds a stream back
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/heldStream"
        - $ref: "#/components/parameters/eventStream"
        - $ref: "#/components/parameters/eventVersion"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Consumer"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /sql:
    post:
      operationId: sql
      summary: Runs one SELECT on a view or collection
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/typed"
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Statement"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Rows"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /collections:
    get:
      operationId: listCollections
      summary: Lists the collections
      security: [{token: [read]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Collections"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /collections/{name}/documents:
    get:
      operationId: queryCollection
      summary: Filters and orders a collection's documents
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/where"
        - $ref: "#/components/parameters/parameters"
        - $ref: "#/components/parameters/order"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/wait"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Documents"}}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: putAll
      summary: Writes up to 1,000 documents
      security: [{token: [write]}]
      parameters:
        - $ref: "#/components/parameters/name"
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Puts"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/PutCount"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /collections/{name}/documents/{key}:
    get:
      operationId: getEntry
      summary: Reads a document, with its ETag
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/fresh"
      responses:
        "200":
          description: OK
          headers: {ETag: {schema: {type: string}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Entry"}}}
        default: {$ref: "#/components/responses/Failure"}
    put:
      operationId: putEntry
      summary: Writes a document and sets its expiry anew
      security: [{token: [write]}]
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/ttl"
        - $ref: "#/components/parameters/If-Match"
        - $ref: "#/components/parameters/If-None-Match"
        - $ref: "#/components/parameters/expiresAt"
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Document"}}}}
      responses:
        "200":
          description: OK
          headers: {ETag: {schema: {type: string}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Written"}}}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: deleteEntry
      summary: Removes a document if it is there
      security: [{token: [write]}]
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/If-Match"
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Failure"}
  /collections/{name}/entries:
    get:
      operationId: scanCollection
      summary: Scans the store, for export and backup
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/etags"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Entries"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /access:
    get:
      operationId: readAccess
      summary: Says what the caller may do
      security: [{token: [read]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Access"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /cluster:
    get:
      operationId: listMembers
      summary: Lists the members
      security: [{token: [read]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Cluster"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /cluster/owner/{id}:
    get:
      operationId: findOwner
      summary: Says which member holds an id
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Owner"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /health/live:
    get:
      operationId: live
      summary: Fails once this member has to be restarted
      security: []
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Live"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /health/ready:
    get:
      operationId: ready
      summary: Says whether this member should get traffic
      security: []
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Ready"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /metrics:
    get:
      operationId: metrics
      summary: Gives the meters
      security: [{token: [read]}]
      responses:
        "200": {description: "The Prometheus text format", content: {"text/plain": {}}}
        default: {$ref: "#/components/responses/Failure"}
  /openapi.json:
    get:
      operationId: describe
      summary: Gives this description
      security: [{token: [read]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Document"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /:
    get:
      operationId: console
      summary: Serves the console
      security: []
      responses:
        "200": {description: "The console's page", content: {"text/html": {}}}
        default: {$ref: "#/components/responses/Failure"}
  /console/{file}:
    get:
      operationId: consoleFile
      summary: Serves a file of the console
      security: []
      parameters:
        - $ref: "#/components/parameters/file"
      responses:
        "200": {description: "The file", content: {"*/*": {}}}
        default: {$ref: "#/components/responses/Failure"}

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: Needed once the server has tokens. A write token includes read, and an admin token both.

  responses:
    Failure:
      description: The call failed. A 429 or 503 has Retry-After.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Failure"}}}

  parameters:
    stream: {name: stream, in: path, required: true, schema: {type: string}}
    view: {name: view, in: path, required: true, schema: {type: string}}
    key: {name: key, in: path, required: true, schema: {type: string}}
    name: {name: name, in: path, required: true, schema: {type: string}}
    id: {name: id, in: path, required: true, schema: {type: string}}
    file: {name: file, in: path, required: true, schema: {type: string}}
    version: {name: version, in: path, required: true, description: A number or last, schema: {type: string}}
    prefix: {name: prefix, in: query, description: What the ids begin with, schema: {type: string}}
    containing: {name: containing, in: query, description: "What the ids hold anywhere, in any letter case", schema: {type: string}}
    generation: {name: generation, in: query, description: "The generation that is meant; for any other the answer is wrong_state", schema: {type: integer}}
    eventStream: {name: eventStream, in: query, description: "The stream of the event that is meant; by default, stream", schema: {type: string}}
    eventVersion: {name: eventVersion, in: query, description: "The version of the event that is meant; for any other the answer is wrong_state", schema: {type: integer}}
    resetTo: {name: to, in: query, required: true, description: "start, head or a position", schema: {type: string}}
    heldStream: {name: stream, in: query, required: true, description: The key of one of the consumer's problems, schema: {type: string}}
    caughtUp: {name: caughtUp, in: query, description: Adds one message named caught-up after the backlog, schema: {type: boolean}}
    fromVersion:
      name: from
      in: query
      description: The first version to read
      schema: {type: integer, minimum: 0}
    fromPosition:
      name: from
      in: query
      description: The first position to read, or a page's next
      schema: {type: string}
    direction:
      name: direction
      in: query
      description: Which way to read
      schema: {type: string, enum: [forward, backward], default: forward}
    limit:
      name: limit
      in: query
      description: The most items on a page
      schema: {type: integer, minimum: 1, maximum: 4096, default: 100}
    oneStream:
      name: stream
      in: query
      description: The whole id of the one stream to take
      schema: {type: string}
    streams:
      name: streams
      in: query
      description: A prefix of stream ids
      schema: {type: string}
    types:
      name: types
      in: query
      description: Event types, separated by commas
      schema: {type: string}
    tag:
      name: tag
      in: query
      description: A tag that an event must have; repeat it for several
      schema: {type: array, items: {type: string}}
    type: {name: type, in: query, description: An event type exactly as it is; repeat it for several, schema: {type: array, items: {type: string}}}
    facet: {name: facet, in: query, description: A JSON array of a field's name and any edges; repeat it for several, schema: {type: array, items: {type: string}}}
    reader: {name: reader, in: query, description: The Java client's description of its document type, schema: {type: string}}
    typed: {name: typed, in: query, description: Wraps each time in an object as time and each undeclared object or array as json, schema: {type: boolean}}
    erasures: {name: erasures, in: query, description: Adds the number of requests to erase, schema: {type: boolean}}
    sources: {name: sources, in: query, description: Adds the name of the source of each view that has one, schema: {type: boolean}}
    etags: {name: etags, in: query, description: Adds each entry's ETag, schema: {type: boolean}}
    expiresAt: {name: expiresAt, in: query, description: When the entry expires; a time or never, schema: {type: string}}
    consumerWait: {name: wait, in: query, description: Waits this long for the consumer to catch up, schema: {type: string}}
    asOf:
      name: asOf
      in: query
      description: A position, or a time by recordedAt; the document is folded anew from the events up to there
      schema: {type: string}
    liveAfter:
      name: after
      in: query
      description: A position or head; by default the stream starts at the first event
      schema: {type: string}
    after:
      name: after
      in: query
      description: A position or head; the answer reflects every event up to there
      schema: {type: string}
    wait:
      name: wait
      in: query
      description: How long to wait for that
      schema: {type: string, default: 5s}
    q:
      name: q
      in: query
      description: Words, "phrases" and field:value
      schema: {type: string}
    match:
      name: match
      in: query
      description: Which documents the words find; by default the view's own mode, which is all unless it names another
      schema: {type: string, enum: [all, any, best]}
    facets:
      name: facets
      in: query
      description: Fields to count the hits by, separated by commas; a number or date with the edges of its ranges, as in price:10..50
      schema: {type: string}
    facetLimit:
      name: facetLimit
      in: query
      description: The most values that a facet lists
      schema: {type: integer, minimum: 1, maximum: 4096, default: 1000}
    highlight:
      name: highlight
      in: query
      description: Whether each hit says where it matched
      schema: {type: boolean, default: false}
    offset:
      name: offset
      in: query
      description: How many hits to leave out; ignored with a cursor
      schema: {type: integer, minimum: 0, maximum: 100000, default: 0}
    where:
      name: where
      in: query
      description: An SQL condition over declared fields
      schema: {type: string}
    parameters:
      name: parameters
      in: query
      description: A JSON array with a value for each ? of where, or an array of values for IN (?)
      schema: {type: string}
    order:
      name: order
      in: query
      description: Fields with commas between, each with asc or desc and nulls first or nulls last if wanted
      schema: {type: string}
    cursor:
      name: cursor
      in: query
      description: From the page before
      schema: {type: string}
    of:
      name: of
      in: query
      description: Whose problems
      schema: {type: string, enum: [live, build], default: live}
    part:
      name: part
      in: query
      description: The live index, the folding or the build
      schema: {type: string, enum: [search, grid, build], default: search}
    rate:
      name: rate
      in: query
      required: true
      description: Per second for the whole cluster, or off
      schema: {type: string}
    repair:
      name: repair
      in: query
      description: Whether to fix what differs
      schema: {type: boolean, default: false}
    fresh:
      name: fresh
      in: query
      description: Whether to ask the store and not the grid
      schema: {type: boolean, default: false}
    ttl:
      name: ttl
      in: query
      description: How long the entry lives, such as 30s or 7d
      schema: {type: string}
    Last-Event-ID:
      name: Last-Event-ID
      in: header
      description: The last position received; wins over after
      schema: {type: string}
    If-Match:
      name: If-Match
      in: header
      description: ETags of which the entry must have one, or * for any entry
      schema: {type: string}
    If-None-Match:
      name: If-None-Match
      in: header
      description: Write only if there is no entry
      schema: {type: string, enum: ["*"]}

  schemas:
    Position: {type: string, description: Opaque; sorts in log order}
    Document: {type: object}
    Definition: {type: object, description: A view as millrace.yaml defines it}
    Expected:
      oneOf: [{type: string, enum: [any, none, exists]}, {type: integer, minimum: 0}]
    Time: {type: [string, integer], description: "RFC 3339, a plain date or epoch milliseconds. A number that would fall in 1969 or 1970, as seconds do, is refused"}
    NewEvent:
      type: object
      additionalProperties: false
      required: [type]
      properties:
        id: {type: string}
        type: {type: string}
        tags: {type: array, items: {type: string}}
        data: {}
        dataBase64: {type: string, contentEncoding: base64}
        metadata: {$ref: "#/components/schemas/Document"}
        time: {$ref: "#/components/schemas/Time"}
        stream: {description: Passed over in an event that was read back}
        version: {description: Passed over in an event that was read back}
        position: {description: Passed over in an event that was read back}
        recordedAt: {description: Passed over in an event that was read back}
        erased: {type: boolean, description: Appends the copy of an erased event}
        expired: {type: boolean, description: Appends the copy of an expired event}
    Append:
      type: object
      additionalProperties: false
      required: [events]
      properties:
        expected: {$ref: "#/components/schemas/Expected"}
        events: {type: array, items: {$ref: "#/components/schemas/NewEvent"}}
    StreamAppend:
      type: object
      additionalProperties: false
      required: [stream, events]
      properties:
        stream: {type: string}
        expected: {$ref: "#/components/schemas/Expected"}
        events: {type: array, items: {$ref: "#/components/schemas/NewEvent"}}
    Appends:
      type: object
      additionalProperties: false
      required: [appends]
      properties:
        appends: {type: array, items: {$ref: "#/components/schemas/StreamAppend"}}
        condition: {$ref: "#/components/schemas/Condition"}
        conditions: {type: array, items: {$ref: "#/components/schemas/Condition"}}
    Criteria:
      type: array
      description: An event matches if it has one of an item's types and all of its tags. With no item, every event does
      items:
        type: object
        additionalProperties: false
        properties:
          types: {type: array, items: {type: string}}
          tags: {type: array, items: {type: string}}
    Condition:
      oneOf:
        - type: object
          description: No matching event lies after the position or, without one, anywhere
          additionalProperties: false
          required: [query]
          properties:
            query: {$ref: "#/components/schemas/Criteria"}
            after: {$ref: "#/components/schemas/Position"}
        - type: object
          description: A stream, which the append need not write to, is as expected
          additionalProperties: false
          required: [stream, expected]
          properties:
            stream: {type: string}
            expected: {$ref: "#/components/schemas/Expected"}
    LogQuery:
      type: object
      additionalProperties: false
      required: [query]
      properties:
        query: {$ref: "#/components/schemas/Criteria"}
        after: {$ref: "#/components/schemas/Position"}
        limit: {type: integer, minimum: 1, maximum: 4096, default: 100}
    Matches:
      type: object
      additionalProperties: false
      required: [events, head, end]
      properties:
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
        head: {$ref: "#/components/schemas/Position"}
        end: {type: boolean}
    Appended:
      type: object
      additionalProperties: false
      required: [version, position, appended]
      properties:
        version: {type: integer}
        position: {$ref: "#/components/schemas/Position"}
        appended: {type: integer}
    AppendedAll:
      type: object
      additionalProperties: false
      required: [position, results]
      properties:
        position: {$ref: "#/components/schemas/Position"}
        results: {type: array, items: {$ref: "#/components/schemas/Appended"}}
    Event:
      type: object
      additionalProperties: false
      required: [stream, version, position, id, type, recordedAt]
      properties:
        stream: {type: string}
        version: {type: integer}
        position: {$ref: "#/components/schemas/Position"}
        id: {type: string}
        type: {type: string}
        tags: {type: array, items: {type: string}}
        time: {type: string, format: date-time}
        recordedAt: {type: string, format: date-time}
        data: {}
        dataBase64: {type: string, contentEncoding: base64}
        metadata: {$ref: "#/components/schemas/Document"}
        erased: {const: true, description: "It then has no time, data or metadata"}
        expired: {const: true, description: It is erased because it is too old}
    StreamPage:
      type: object
      additionalProperties: false
      required: [events, next, end]
      properties:
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
        next: {type: [integer, "null"]}
        end: {type: boolean}
    LogPage:
      type: object
      additionalProperties: false
      required: [events, next, end]
      properties:
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
        next: {type: [string, "null"]}
        end: {type: boolean}
    Head:
      type: object
      additionalProperties: false
      required: [position]
      properties:
        erasures: {type: integer}
        log: {type: string}
        position: {$ref: "#/components/schemas/Position"}
    Streams:
      type: object
      additionalProperties: false
      required: [streams, cursor]
      properties:
        streams:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [stream, version]
            properties:
              stream: {type: string}
              version: {type: integer}
        cursor: {type: [string, "null"]}
    Access:
      type: object
      additionalProperties: false
      required: [role]
      properties:
        role: {type: string, enum: [read, write, admin]}
    Steps:
      type: object
      additionalProperties: false
      required: [steps, cursor]
      properties:
        steps:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [event, effect]
            properties:
              event: {$ref: "#/components/schemas/Event"}
              effect: {type: string, enum: [changed, deleted, unchanged, outdated, failed, parked, unknown]}
        cursor: {type: [string, "null"]}
    History:
      type: object
      additionalProperties: false
      required: [events]
      properties:
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
    ErasureRequest:
      type: object
      additionalProperties: false
      properties:
        stream: {type: string}
        tag: {type: string}
        streams: {type: object, additionalProperties: {type: array, items: {type: integer}}}
        recordedUpTo: {$ref: "#/components/schemas/Time"}
        alsoExpired: {type: array, items: {$ref: "#/components/schemas/AlsoExpired"}}
        now: {type: boolean}
    AlsoExpired:
      type: object
      additionalProperties: false
      required: [stream, tagDigest, recordedUpTo]
      properties:
        stream: {type: [string, "null"]}
        tagDigest: {type: [string, "null"]}
        recordedUpTo: {type: string, format: date-time}
    Erasure:
      type: object
      additionalProperties: false
      required: [id, position, state, requestedAt, events, streams, recordedUpTo, alsoExpired, sources, waitingFor]
      properties:
        id: {type: string}
        position: {$ref: "#/components/schemas/Position"}
        state: {enum: [hidden, done]}
        requestedAt: {type: string, format: date-time}
        events: {type: integer}
        streams: {type: object, additionalProperties: {type: array, items: {type: integer}}}
        recordedUpTo: {type: [string, "null"]}
        alsoExpired: {type: array, items: {$ref: "#/components/schemas/AlsoExpired"}}
        sources: {type: array, items: {type: string}}
        waitingFor: {type: array, items: {type: string}}
    Erasures:
      type: object
      additionalProperties: false
      required: [erasures, cursor]
      properties:
        erasures: {type: array, items: {$ref: "#/components/schemas/Erasure"}}
        cursor: {type: [string, "null"]}
    Need:
      type: object
      additionalProperties: false
      required: [streams, after, by]
      properties:
        streams: {type: string}
        after: {$ref: "#/components/schemas/Position"}
        by: {type: [string, "null"]}
    Site:
      type: object
      additionalProperties: false
      required: [name, store, reportedAt, waitingFor, holdsBack]
      properties:
        name: {type: string}
        store: {type: string}
        reportedAt: {type: string, format: date-time}
        waitingFor: {type: array, items: {type: string}}
        holdsBack: {type: array, items: {$ref: "#/components/schemas/Need"}}
    Sites:
      type: object
      additionalProperties: false
      required: [sites, own]
      properties:
        own: {type: [string, "null"], description: The store of this server's own site}
        sites: {type: array, items: {$ref: "#/components/schemas/Site"}}
    ExpiredHistory:
      type: object
      additionalProperties: false
      required: [streams, isPrivate, byAge, through, types, tagKinds]
      properties:
        streams: {type: string}
        isPrivate: {type: boolean}
        byAge: {type: boolean}
        through: {$ref: "#/components/schemas/Position"}
        types: {type: array, items: {type: string}}
        tagKinds: {type: array, items: {type: string}}
    Expired:
      type: object
      additionalProperties: false
      required: [expired]
      properties:
        expired: {type: array, items: {$ref: "#/components/schemas/ExpiredHistory"}}
    Checkpoints:
      type: object
      additionalProperties: false
      required: [consumers]
      properties:
        site: {type: string, readOnly: true}
        consumers:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [name, position, paused, history]
            properties:
              name: {type: string}
              position: {$ref: "#/components/schemas/Position"}
              paused: {type: boolean}
              throttle: {type: [number, "null"]}
              filter: {type: [object, "null"]}
              keyTag: {type: [string, "null"]}
              history: {type: array, items: {type: object}}
    SavedRequest:
      type: object
      additionalProperties: false
      required: [request]
      properties:
        number: {type: integer, readOnly: true}
        position: {$ref: "#/components/schemas/Position", readOnly: true}
        request: {type: object}
    SavedRequests:
      type: object
      additionalProperties: false
      required: [requests]
      properties:
        requests: {type: array, items: {$ref: "#/components/schemas/SavedRequest"}}
    Restore:
      type: object
      additionalProperties: false
      required: [events]
      properties:
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
        expired: {type: array, items: {$ref: "#/components/schemas/ExpiredHistory"}}
    Versioned:
      type: object
      additionalProperties: false
      required: [key, revision, position, document]
      properties:
        key: {type: string}
        revision: {type: integer}
        position: {$ref: "#/components/schemas/Position"}
        document: {$ref: "#/components/schemas/Document"}
    Keyed:
      type: object
      additionalProperties: false
      required: [key, document]
      properties:
        key: {type: string}
        document: {$ref: "#/components/schemas/Document"}
    Documents:
      type: object
      additionalProperties: false
      required: [documents, cursor, problems]
      properties:
        documents: {type: array, items: {$ref: "#/components/schemas/Keyed"}}
        cursor: {type: [string, "null"]}
        problems: {type: integer}
    Hit:
      type: object
      additionalProperties: false
      required: [key, score, document]
      properties:
        key: {type: string}
        score: {type: number}
        document: {$ref: "#/components/schemas/Document"}
        highlights: {type: object, additionalProperties: {type: array, items: {$ref: "#/components/schemas/Highlight"}}}
    Highlight:
      type: object
      additionalProperties: false
      required: [text, marks]
      properties:
        text: {type: string, description: "Plain text, never HTML"}
        marks:
          type: array
          description: Where each match begins and ends, in UTF-16 units
          items: {type: array, items: {type: integer}, minItems: 2, maxItems: 2}
    FacetCount:
      type: object
      additionalProperties: false
      required: [count]
      properties:
        value: {type: [string, boolean]}
        from: {type: [number, string], description: Where a range begins}
        to: {type: [number, string], description: The first value beyond a range}
        count: {type: integer}
    Hits:
      type: object
      additionalProperties: false
      required: [total, hits, cursor, problems]
      properties:
        total: {type: integer}
        hits: {type: array, items: {$ref: "#/components/schemas/Hit"}}
        cursor: {type: [string, "null"]}
        problems: {type: integer}
        facets: {type: object, additionalProperties: {type: array, items: {$ref: "#/components/schemas/FacetCount"}}}
        truncatedFacets: {type: array, items: {type: string}, description: The facets that have more values than they list}
        corrected:
          type: object
          description: For each word that was taken for a typo, the words that this page's hits have instead
          additionalProperties: {type: array, items: {type: string}}
        relaxed: {type: boolean, description: "No document has all the words, so the hits have only some"}
        shifted: {type: boolean, description: Hits may have been skipped or repeated since the page before}
    Statement:
      type: object
      additionalProperties: false
      required: [sql]
      properties:
        sql: {type: string}
        parameters: {type: array, items: {type: [string, number, boolean, "null", array]}}
        after: {type: string}
        wait: {type: string}
    Rows:
      type: object
      additionalProperties: false
      required: [columns, rows, problems]
      properties:
        columns: {type: array, items: {type: string}}
        rows: {type: array, items: {type: array}}
        problems: {type: integer}
    Field:
      type: object
      additionalProperties: false
      required: [name, type, indexed]
      properties:
        name: {type: string}
        type: {type: string, enum: [keyword, text, number, boolean, date]}
        indexed: {type: boolean}
    Lag:
      type: object
      additionalProperties: false
      required: [grid, search]
      properties:
        grid: {type: [integer, "null"]}
        search: {type: [integer, "null"]}
    LagSeconds:
      type: object
      additionalProperties: false
      required: [grid, search]
      properties:
        grid: {type: [number, "null"]}
        search: {type: [number, "null"]}
    Paused:
      type: object
      additionalProperties: false
      required: [grid, search]
      properties:
        grid: {type: boolean}
        search: {type: boolean}
        build: {type: boolean, description: Only while a pause waits for the next build}
    Throttles:
      type: object
      additionalProperties: false
      required: [grid, search, build]
      properties:
        grid: {type: [number, "null"]}
        search: {type: [number, "null"]}
        build: {type: [number, "null"]}
    Build:
      type: object
      additionalProperties: false
      required: [generation, version, kind, progress, problems, ready, paused, rate, secondsLeft, held]
      properties:
        generation: {type: integer}
        version: {type: integer}
        kind: {type: string, enum: [rebuild, reindex, rollback]}
        progress: {type: number, minimum: 0, maximum: 1}
        problems: {type: integer}
        ready: {type: boolean}
        paused: {type: boolean}
        rate: {type: number}
        secondsLeft: {type: [number, "null"]}
        held: {type: [string, "null"]}
    Previous:
      type: object
      additionalProperties: false
      required: [generation, version]
      properties:
        generation: {type: integer}
        version: {type: integer}
    Status:
      type: object
      additionalProperties: false
      required: [name, version, generation, documents, problems, lag, lagSeconds, paused, throttles, building, previous, pinned, fields, searchable, loaded, cached, stalled, error]
      properties:
        name: {type: string}
        version: {type: integer}
        generation: {type: integer}
        documents: {type: integer}
        problems: {type: integer}
        lag: {$ref: "#/components/schemas/Lag"}
        lagSeconds: {$ref: "#/components/schemas/LagSeconds"}
        paused: {$ref: "#/components/schemas/Paused"}
        throttles: {$ref: "#/components/schemas/Throttles"}
        building: {oneOf: [{$ref: "#/components/schemas/Build"}, {type: "null"}]}
        previous: {oneOf: [{$ref: "#/components/schemas/Previous"}, {type: "null"}]}
        pinned: {type: array, items: {$ref: "#/components/schemas/Previous"}}
        fields: {type: array, items: {$ref: "#/components/schemas/Field"}}
        searchable: {type: boolean}
        loaded: {type: boolean}
        cached: {type: boolean}
        stalled: {type: boolean}
        error: {type: [string, "null"]}
    Views:
      type: object
      additionalProperties: false
      required: [views]
      properties:
        views: {type: array, items: {$ref: "#/components/schemas/Status"}}
        sources: {type: object, additionalProperties: {type: string}}
    Source:
      type: object
      additionalProperties: false
      required: [name, state, rows, problems, lagSeconds, error]
      properties:
        name: {type: string}
        state: {type: string, enum: [scanning, following, paused, waiting]}
        rows: {type: integer}
        problems: {type: integer}
        lagSeconds: {type: [number, "null"]}
        error: {type: [string, "null"]}
    Sources:
      type: object
      additionalProperties: false
      required: [sources]
      properties:
        sources: {type: array, items: {$ref: "#/components/schemas/Source"}}
    Consumer:
      type: object
      additionalProperties: false
      required: [name, position, lag, lagSeconds, heldStreams, paused, throttle, error]
      properties:
        name: {type: string}
        position: {$ref: "#/components/schemas/Position"}
        lag: {type: integer}
        lagSeconds: {type: number}
        heldStreams: {type: integer}
        paused: {type: boolean}
        throttle: {type: [number, "null"]}
        error: {type: [string, "null"]}
    Consumers:
      type: object
      additionalProperties: false
      required: [consumers]
      properties:
        consumers: {type: array, items: {$ref: "#/components/schemas/Consumer"}}
    Problem:
      type: object
      additionalProperties: false
      required: [key, stream, version, message]
      properties:
        key: {type: [string, "null"]}
        stream: {type: string}
        version: {type: integer}
        message: {type: string}
    Problems:
      type: object
      additionalProperties: false
      required: [problems, cursor]
      properties:
        cursor: {type: [string, "null"]}
        problems: {type: array, items: {$ref: "#/components/schemas/Problem"}}
    Difference:
      type: object
      additionalProperties: false
      required: [key, copy, kind]
      properties:
        key: {type: string}
        copy: {type: string, enum: [documents, grid, index, log]}
        kind: {type: string, enum: [missing, extra, different]}
    Verification:
      type: object
      additionalProperties: false
      required: [checked, unchecked, found, differences, repaired]
      properties:
        checked: {type: integer}
        unchecked: {type: integer}
        found: {type: integer}
        differences: {type: array, items: {$ref: "#/components/schemas/Difference"}}
        repaired: {type: boolean}
    Collection:
      type: object
      additionalProperties: false
      required: [name, fields, cached, documents, error]
      properties:
        name: {type: string}
        fields: {type: array, items: {$ref: "#/components/schemas/Field"}}
        cached: {type: boolean}
        documents: {type: [integer, "null"]}
        error: {type: [string, "null"]}
    Collections:
      type: object
      additionalProperties: false
      required: [collections]
      properties:
        collections: {type: array, items: {$ref: "#/components/schemas/Collection"}}
    Put:
      type: object
      additionalProperties: false
      required: [key, document]
      properties:
        key: {type: string}
        document: {$ref: "#/components/schemas/Document"}
        ttl: {type: string}
        expiresAt: {oneOf: [{$ref: "#/components/schemas/Time"}, {type: "null"}]}
    Puts:
      type: object
      additionalProperties: false
      required: [documents]
      properties:
        documents: {type: array, items: {$ref: "#/components/schemas/Put"}}
    PutCount:
      type: object
      additionalProperties: false
      required: [written]
      properties:
        written: {type: integer}
    Written:
      type: object
      additionalProperties: false
      required: [key, expiresAt]
      properties:
        key: {type: string}
        expiresAt: {type: [string, "null"], format: date-time}
    Entry:
      type: object
      additionalProperties: false
      required: [key, expiresAt, document]
      properties:
        etag: {type: string}
        key: {type: string}
        expiresAt: {type: [string, "null"], format: date-time}
        document: {$ref: "#/components/schemas/Document"}
    Entries:
      type: object
      additionalProperties: false
      required: [entries, cursor]
      properties:
        entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}
        cursor: {type: [string, "null"]}
    Member:
      type: object
      additionalProperties: false
      required: [address, partitions, self]
      properties:
        address: {type: string}
        partitions: {type: integer}
        self: {type: boolean}
    Cluster:
      type: object
      additionalProperties: false
      required: [members]
      properties:
        members: {type: array, items: {$ref: "#/components/schemas/Member"}}
    Owner:
      type: object
      additionalProperties: false
      required: [partition, address, mine]
      properties:
        partition: {type: integer}
        address: {type: string}
        mine: {type: boolean}
    Live:
      type: object
      additionalProperties: false
      required: [live]
      properties:
        live: {type: boolean}
    Ready:
      type: object
      additionalProperties: false
      required: [ready]
      properties:
        ready: {type: boolean}
    Failure:
      type: object
      additionalProperties: false
      required: [status, title, code, detail]
      properties:
        status: {type: integer}
        title: {type: string}
        code: {$ref: "#/components/schemas/Code"}
        detail: {type: string}
        stream: {type: string}
        expected: {$ref: "#/components/schemas/Expected"}
        actual: {type: [integer, "null"]}
        key: {type: [string, "null"]}
        version: {type: integer}
        current: {oneOf: [{$ref: "#/components/schemas/Document"}, {type: "null"}]}
        reasons: {type: array, items: {type: string}}
        message: {type: string, description: Why the key is parked}
        expiresAt: {type: string, format: date-time, description: Of the current entry}
        service: {type: string, enum: [log, documents, search, grid]}
        absent: {const: true, description: Only the event or document itself is missing}
        stopping: {const: true, description: The server is stopping and has done nothing}
    Code:
      type: string
      enum:
        - invalid_input
        - invalid_query
        - invalid_configuration
        - too_large
        - not_found
        - version_conflict
        - condition_failed
        - history_expired
        - event_id_reused
        - document_parked
        - definition_conflict
        - wrong_state
        - precondition_failed
        - unknown_position
        - not_caught_up
        - unavailable
        - index_missing
        - overloaded
        - query_timeout
        - storage_full
        - log_mismatch
        - newer_format
        - data_in_use
        - closed
        - unauthorized
        - forbidden
        - method_not_allowed
        - request_timeout
        - unsupported_media_type
        - not_ready
        - internal_error
