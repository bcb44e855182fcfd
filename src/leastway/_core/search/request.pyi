class Request:
    start: int
    algorithm: int
    weight: float
    turn_cost: float
    max_cost: float
    timeout: float
    max_expansions: int
    closest: bool
    any_angle: bool
    has_heuristic: bool
    is_traced: bool
    may_sweep: bool
    wants_trail: bool
    has_small_slices: bool

def copy_of(request: Request) -> Request: ...
def counts_expansions(request: Request) -> bool: ...
def has_budget(request: Request) -> bool: ...
def calls_python(request: Request) -> bool: ...
def is_plain(request: Request) -> bool: ...
def is_too_dear(request: Request, cost: float) -> bool: ...
