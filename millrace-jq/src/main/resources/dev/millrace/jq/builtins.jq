# Builtins that jackson-jq lacks, or has in a form that differs from jq 1.7 or takes quadratic time. One a line.

def error(message): message | error;
def values: select(. != null);
def range($end_): range(0; $end_; 1);
def range($start; $end_): range($start; $end_; 1);
def repeat(f): def again: ., (f | again); again;

def first(f): limit(1; f);
def isempty(f): first((f | false), true);
def skip($n; f): foreach f as $item ($n; . - 1; if . < 0 then $item else empty end);
def nth($n; f): if $n < 0 then error("nth takes no negative index") else first(skip($n; f)) end;
def any(f; condition): isempty(f | select(condition)) | not;
def all(f; condition): isempty(f | select(condition | not));
def add(f): [f] | add;
def IN(f): . as $sought | any(f; . == $sought);
def IN(source; f): any(source; IN(f));
def INDEX(source; key): [source | {(key | tostring): .}] | add // {};
def INDEX(key): INDEX(.[]; key);

def group_by(f): _group_by(map([f]));
def sort_by(f): group_by(f) | add // [];
def min_by(f): _min_by(map([f]));
def max_by(f): _max_by(map([f]));
def reverse: if type == "string" then explode | reverse | implode else [.[range(length - 1; -1; -1)]] end;
def flatten($depth): def items($left): .[] | if type == "array" and $left != 0 then items($left - 1) end; if $depth < 0 then error("flatten takes no negative depth") else [items($depth)] end;
def flatten: flatten(1000);
def transpose: [range(map(length) | max // 0) as $column | map(.[$column])];
def index($sought): indices($sought) | .[0];
def rindex($sought): indices($sought) | .[-1];
def toarray: if type != "array" then [.] end;

def paths: path(..) | select(length > 0);
def paths(f): path(.. | select(f)) | select(length > 0);
def walk(f): def visit: if type == "object" then map_values(visit) elif type == "array" then map(visit) end | f; visit;
def from_entries: map({(.key // .k // .name // .Key // .Name | tostring): (if has("value") then .value elif has("v") then .v else .Value end)}) | add // {};

def fabs: abs;
def exp10: pow(10; .);
def exp2: pow(2; .);
def toboolean: if . == true or . == "true" then true elif . == false or . == "false" then false else error("toboolean takes true or false") end;
def fromdateiso8601: fromdate;
def todateiso8601: todate;

def splits($re; flags): split($re; flags)[];
def @csv: map(if type == "string" then "\"\(split("\"") | join("\"\""))\"" end) | join(",");
def @tsv: map(if type == "string" then split("\\") | join("\\\\") | split("\t") | join("\\t") | split("\n") | join("\\n") | split("\r") | join("\\r") end) | join("\t");
