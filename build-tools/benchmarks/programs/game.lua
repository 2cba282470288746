-- What a game's script does: objects, arithmetic, recursion, sorting and text.
local Ball = {}
Ball.__index = Ball

function Ball:step()
  self.vy = self.vy + 0.25
  self.x, self.y = (self.x + self.vx) % 320, self.y + self.vy
  if self.y > 200 then
    self.y, self.vy = 200, -self.vy * 0.875
    return {x = self.x, age = 0}
  end
end

local function routes(across, down)
  return (across == 0 or down == 0) and 1 or routes(across - 1, down) + routes(across, down - 1)
end

local balls, sparks, lines = {}, {}, {}
for i = 1, 300 do
  balls[i] = setmetatable({x = i, y = i * 7 % 200, vx = i % 5 - 2.5, vy = 0}, Ball)
end
for _ = 1, 200 do
  for _, ball in ipairs(balls) do
    sparks[#sparks + 1] = ball:step()
  end
end
table.sort(sparks, function(one, other) return one.x < other.x end)
for i, spark in ipairs(sparks) do
  lines[i] = string.format("spark %d is at %d", i, math.floor(spark.x))
end
local text, count = table.concat(lines, "\n"):gsub("%d+", string.reverse)
return #text + count + routes(9, 9)
